-- For wrk. Arguments: FILE raw|json|zstd|gzip hit|miss. FILE is the body in that form.
local forms = {
    raw = { headers = {}, ending = function(comment) return comment end },
    gzip = { headers = { ["Content-Encoding"] = "gzip", ["Accept-Encoding"] = "gzip" } },
    -- The file stops inside the string of the IR.
    json = {
        headers = { ["Content-Type"] = "application/json" },
        ending = function(comment) return comment .. '"}' end,
    },
    -- One more frame, of a single stored block.
    zstd = {
        headers = { ["Content-Encoding"] = "zstd", ["Accept-Encoding"] = "zstd" },
        ending = function(comment)
            return "\x28\xb5\x2f\xfd\x20" .. string.char(#comment, #comment * 8 + 1, 0, 0) .. comment
        end,
    },
}

function init(args)
    local body, form = io.open(args[1], "rb"):read("*a"), forms[args[2]]
    local function post(comment)
        return wrk.format("POST", nil, form.headers, body .. (form.ending and form.ending(comment) or ""))
    end
    local count, same = os.time() * 1e6, post("//")
    request = function()
        if args[3] == "hit" then return same end
        count = count + 1
        return post(string.format("// %.0f", count))
    end
end
