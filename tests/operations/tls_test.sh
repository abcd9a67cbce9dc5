# acckiln-flang against a server with TLS and tokens.
. "$(dirname "$0")/../driver/common.sh"
unset ACCKILN_TOKEN ACCKILN_CA_FILE

succeeds openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \
    -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem
ACCKILN_TOKENS=writer ACCKILN_READ_TOKENS=reader acckiln serve --listen 127.0.0.1:0 \
    --cache cache.db --workers 1 --tls-cert certificate.pem --tls-key key.pem >server.log 2>&1 &
background=$!
eventually grep -qs 'listening on' server.log
export ACCKILN_URL=$(grep -om1 'https://[0-9.:]*' server.log)
printf 'subroutine s\n!$acc wait\nend\n' >s.f90

succeeds env ACCKILN_TOKEN=writer acckiln-flang -c s.f90
says 'certificate.*compiling locally'
export ACCKILN_CA_FILE=certificate.pem
succeeds acckiln-flang -c s.f90
says '401.*ACCKILN_TOKEN.*compiling locally'
succeeds env ACCKILN_TOKEN=reader acckiln-flang -c s.f90
says '403.*compiling locally'
is_silent env ACCKILN_TOKEN=writer acckiln-flang -c s.f90
is_silent env ACCKILN_TOKEN=reader acckiln-flang -c s.f90
