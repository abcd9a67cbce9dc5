/* What the real tools make of kernel modules, and the identity that goes with it. */
#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "tests/node/support.h"
#include "toolchain/usage.h"

#define FIR "dialects=fir linkage=whole"

static BuildResult build(Str kernels, const char *targets)
{
    ToolchainOptions tools = real_tools();
    Toolchain *toolchain = toolchain_open(&tools);
    BuildRequest request = request_for(kernels, targets);
    BuildResult result = toolchain_build(toolchain, &request);
    toolchain_close(toolchain);
    return result;
}

static const char *ptx_of(Str kernels, const char *target)
{
    BuildResult result = build(kernels, target);
    CHECK_BUILD(result, BUILD_OK, "");
    const char *ptx = text_of("%.*s", STR_ARGS(blob_str(result.images[0].bytes)));
    build_result_release(&result);
    return ptx;
}

static const Elf64_Ehdr *elf_of(const BuiltImage *image)
{
    CHECK(str_starts_with(blob_str(image->bytes), STR(ELFMAG)));
    return (const Elf64_Ehdr *)image->bytes->data;
}

static void images_do_not_depend_on_company_or_paths(void)
{
    BuildResult all = build(kernels_of("k", 1), "emu,sm_120,compute_80,sm_80");
    CHECK_BUILD(all, BUILD_OK, "");
    CHECK_EQUAL(elf_of(&all.images[0])->e_type, ET_REL);
    CHECK(elf_of(&all.images[0])->e_machine != EM_CUDA);
    CHECK_EQUAL(elf_of(&all.images[1])->e_machine, EM_CUDA);
    CHECK(str_contains(blob_str(all.images[1].bytes), STR("sm_120")));
    CHECK(str_contains(blob_str(all.images[2].bytes), STR("\n.target sm_80\n")));
    CHECK(str_contains(blob_str(all.images[2].bytes), STR("%tid.x")));
    for (size_t i = 0; i < 4; i++) {
        CHECK(!str_contains(blob_str(all.images[i].bytes), STR("/proc/")));
        CHECK(!str_contains(blob_str(all.images[i].bytes), STR("/lib/")));
    }

    BuildResult alone = build(kernels_of("k", 1), "sm_80,emu");
    CHECK_BUILD(alone, BUILD_OK, "");
    CHECK(str_equal(blob_str(alone.images[0].bytes), blob_str(all.images[3].bytes)));
    CHECK(str_equal(blob_str(alone.images[1].bytes), blob_str(all.images[0].bytes)));
    build_result_release(&all);
    build_result_release(&alone);
}

static void reports_what_each_kernel_uses(void)
{
    BuildResult result = build(
        kernel_with(
            FIR,
            "llvm.mlir.global internal @tile() {addr_space = 3 : i32} : !llvm.array<96 x i32>\n"
            "func.func @a() attributes {CConv = #llvm.cconv<ptx_kernelcc>} { return }",
            "%i = llvm.load %p : !llvm.ptr -> i32\n"
            "%tile = llvm.mlir.addressof @tile : !llvm.ptr<3>\n"
            "%s = llvm.getelementptr %tile[%i] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32\n"
            "llvm.store volatile %i, %s : i32, !llvm.ptr<3>\n"
            "%count = llvm.mlir.constant(50 : i32) : i32\n"
            "%own = llvm.alloca %count x i32 : (i32) -> !llvm.ptr\n"
            "%o = llvm.getelementptr %own[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32\n"
            "llvm.store volatile %i, %o : i32, !llvm.ptr\n"
            "%j = llvm.load volatile %own : !llvm.ptr -> i32\n"
            "llvm.store %j, %p : i32, !llvm.ptr"),
        "sm_80");
    CHECK_BUILD(result, BUILD_OK, "");
    const KernelUsage *kernels = result.images[0].kernels;
    CHECK_EQUAL(result.images[0].kernel_count, 2);
    CHECK(strcmp(kernels[0].name, "a") == 0 && strcmp(kernels[1].name, "k") == 0);
    CHECK_EQUAL(kernels[0].shared + kernels[0].stack, 0);
    CHECK_EQUAL(kernels[1].shared, 96 * 4);
    CHECK_EQUAL(kernels[1].stack, 50 * 4);
    CHECK(kernels[0].registers > 0 && kernels[1].registers > kernels[0].registers);
    build_result_release(&result);
}

static void reads_spills_and_skips_called_functions(void)
{
    BuiltImage *image = &((BuildResult *)test_alloc(sizeof(BuildResult)))->images[0];
    CHECK(
        usage_read(text_of("ptxas info    : Compiling entry function 'k' for 'sm_90'\n"
                           "ptxas info    : Function properties for k\n"
                           "    16 bytes stack frame, 12 bytes spill stores, 8 bytes spill loads\n"
                           "ptxas info    : Used 255 registers, 48 bytes cumulative stack size\n"
                           "ptxas info    : Function properties for called\n"
                           "    32 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads\n"),
                   image));
    const KernelUsage *kernel = image->kernels;
    CHECK(image->kernel_count == 1 && kernel->registers == 255 && kernel->stack == 48);
    CHECK(kernel->spill_stores == 12 && kernel->spill_loads == 8);
    free(kernel->name);
    free(image->kernels);
}

static void arithmetic_is_exact_and_fused_where_allowed(void)
{
    const char *body = "%x = llvm.load %p : !llvm.ptr -> f32\n"
                       "%r = func.call @__nv_sqrtf(%x) : (f32) -> f32\n"
                       "%q = arith.divf %r, %x : f32\n"
                       "%m = arith.mulf %q, %x fastmath<contract> : f32\n"
                       "%a = arith.addf %m, %r fastmath<contract> : f32\n"
                       "llvm.store %a, %p : f32, !llvm.ptr";
    const char *const routes[] = {FIR, "dialects=memref linkage=whole"};
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        const char *ptx =
            ptx_of(kernel_with(routes[i], "func.func private @__nv_sqrtf(f32) -> f32", body),
                   "compute_90");
        CHECK_CONTAINS(ptx, ".entry k(");
        CHECK_CONTAINS(ptx, "sqrt.rn.f32");
        CHECK_CONTAINS(ptx, "div.rn.f32");
        CHECK_CONTAINS(ptx, "fma.rn.f32");
        CHECK(!strstr(ptx, "approx") && !strstr(ptx, "ftz") && !strstr(ptx, "call"));
    }
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void memory_is_read_again_after_a_barrier(void)
{
    const char *ptx =
        ptx_of(STR("// acckiln kernels: " FIR "\n"
                   "func.func private @acckiln_sync(i32)\n"
                   "func.func @k(%p: !fir.ref<i32>, %constant: !fir.ref<i32> {llvm.noalias})\n"
                   "    attributes {CConv = #llvm.cconv<ptx_kernelcc>} {\n"
                   "  %scope = fir.dummy_scope : !fir.dscope\n"
                   "  %v:2 = hlfir.declare %p dummy_scope %scope {uniq_name = \"_QFkEv\"}\n"
                   "      : (!fir.ref<i32>, !fir.dscope) -> (!fir.ref<i32>, !fir.ref<i32>)\n"
                   "  %threads = arith.constant 128 : i32\n"
                   "  %before = fir.load %v#0 : !fir.ref<i32>\n"
                   "  fir.call @acckiln_sync(%threads) : (i32) -> ()\n"
                   "  %after = fir.load %v#0 : !fir.ref<i32>\n"
                   "  %factor = fir.load %constant : !fir.ref<i32>\n"
                   "  %sum = arith.addi %before, %after : i32\n"
                   "  %product = arith.muli %sum, %factor : i32\n"
                   "  fir.store %product to %v#0 : !fir.ref<i32>\n"
                   "  return\n"
                   "}\n"),
               "compute_90");
    CHECK_EQUAL(occurrences(ptx, "ld.global.b32"), 2);
    CHECK_EQUAL(occurrences(ptx, "ld.global.nc.b32"), 1);
}

static void old_gpus_have_automatic_arrays(void)
{
    BuildResult result = build(kernel_with(FIR, "",
                                           "%n = llvm.load %p : !llvm.ptr -> i32\n"
                                           "%a = llvm.alloca %n x i32 : (i32) -> !llvm.ptr\n"
                                           "llvm.store volatile %n, %a : i32, !llvm.ptr"),
                               "sm_80");
    CHECK_BUILD(result, BUILD_OK, "");
    build_result_release(&result);
}

static void only_a_relocatable_module_may_call_another(void)
{
    const char *routine = "func.func private @elsewhere()";
    const char *call = "func.call @elsewhere() : () -> ()";
    BuildResult result = build(kernel_with(FIR, routine, call), "compute_90,sm_90");
    CHECK_BUILD(result, BUILD_REJECTED, "Unresolved extern function 'elsewhere'");
    result = build(kernel_with("dialects=fir linkage=relocatable\r", routine, call), "sm_90");
    CHECK_BUILD(result, BUILD_OK, "");
    CHECK_EQUAL(elf_of(&result.images[0])->e_type, ET_REL);
    build_result_release(&result);
}

static void a_module_needs_no_kernel(void)
{
    const char *const modules[] = {
        "// acckiln kernels: " FIR "\nmodule {\n}\n",
        "// acckiln kernels: dialects=fir linkage=relocatable\nfunc.func @routine() { return }",
    };
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        BuildResult result = build(str_from(modules[i]), "sm_90,emu");
        CHECK_BUILD(result, BUILD_OK, "");
        CHECK_EQUAL(result.images[0].kernel_count, 0);
        build_result_release(&result);
    }
}

static void bad_requests_name_their_fault(void)
{
    ToolchainOptions tools = real_tools();
    Toolchain *toolchain = toolchain_open(&tools);
    const struct {
        Str kernels;
        const char *targets;
        BuildStatus status;
        const char *message;
    } cases[] = {
        {STR(""), "sm_90", BUILD_REJECTED, "not a kernel module"},
        {STR("module {}\n"), "emu", BUILD_REJECTED, "not a kernel module"},
        {kernel_with(FIR, "", "no.such"), "sm_90", BUILD_REJECTED, "flang refused the kernels"},
        {kernel_with("dialects=memref linkage=whole", "", "no.such"), "emu", BUILD_REJECTED,
         "mlir-opt refused the kernels"},
        {kernels_of("k", 1), "sm_99", BUILD_UNSUPPORTED, "sm_89, sm_90, "},
        {kernels_of("k", 1), "compute_99", BUILD_UNSUPPORTED, "'compute_99'"},
        {kernels_of("k", 1), "compute_70", BUILD_UNSUPPORTED, "'compute_70'"},
        {kernels_of("k", 1), "sm_90 --help", BUILD_UNSUPPORTED, "'sm_90 --help'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        BuildRequest request = request_for(cases[i].kernels, cases[i].targets);
        BuildResult result = toolchain_build(toolchain, &request);
        CHECK_BUILD(result, cases[i].status, cases[i].message);
    }
    toolchain_close(toolchain);
}

static bool has_identity(Toolchain *toolchain, const Digest *identity)
{
    Digest now = toolchain_describe(toolchain).identity;
    return digest_equal(&now, identity);
}

static void identity_follows_contents(void)
{
    ToolchainOptions tools = real_tools();
    Str libdevice = read_file(tools.libdevice);
    Toolchain *original = toolchain_open(&tools);
    ToolchainInfo info = toolchain_describe(original);
    toolchain_close(original);
    CHECK(!*info.shortfall && *info.mlir && strncmp(info.flang, "22.", 3) == 0);
    CHECK(toolchain_offers(&info, STR("sm_80")) && toolchain_offers(&info, STR("compute_120")));

    write_file("libdevice", libdevice);
    tools.libdevice = "libdevice";
    Toolchain *toolchain = toolchain_open(&tools);
    CHECK(has_identity(toolchain, &info.identity));

    /* The same file, size and modification time. */
    struct stat before;
    CHECK_EQUAL(stat("libdevice", &before), 0);
    damage_file("libdevice", STR("BC"));
    CHECK_EQUAL(
        utimensat(AT_FDCWD, "libdevice", (struct timespec[]){before.st_atim, before.st_mtim}, 0),
        0);
    CHECK(!has_identity(toolchain, &info.identity));
    toolchain_close(toolchain);
}

static void emu_needs_no_ptxas_and_a_new_one_is_noticed(void)
{
    ToolchainOptions tools = real_tools();
    tools.ptxas = "ptxas";
    Toolchain *toolchain = toolchain_open(&tools);
    BuildRequest request = request_for(kernels_of("k", 1), "emu");
    BuildResult emu = toolchain_build_identified(toolchain, &request);
    CHECK_BUILD(emu, BUILD_OK, "");
    request = request_for(kernels_of("k", 1), "sm_90");
    BuildResult cubin = toolchain_build_identified(toolchain, &request);
    CHECK_BUILD(cubin, BUILD_UNAVAILABLE, "ptxas was not found: install a CUDA toolkit");

    install_ptxas("ptxas", "");
    cubin = toolchain_build_identified(toolchain, &request);
    CHECK_BUILD(cubin, BUILD_OK, "");
    CHECK(!digest_equal(&emu.identity, &cubin.identity));
    build_result_release(&emu);
    build_result_release(&cubin);
    toolchain_close(toolchain);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(images_do_not_depend_on_company_or_paths),
        TEST(reports_what_each_kernel_uses),
        TEST(reads_spills_and_skips_called_functions),
        TEST(arithmetic_is_exact_and_fused_where_allowed),
        TEST(memory_is_read_again_after_a_barrier),
        TEST(old_gpus_have_automatic_arrays),
        TEST(only_a_relocatable_module_may_call_another),
        TEST(a_module_needs_no_kernel),
        TEST(bad_requests_name_their_fault),
        TEST(identity_follows_contents),
        TEST(emu_needs_no_ptxas_and_a_new_one_is_noticed),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
