# acckiln-flang against a server with TLS and tokens.
. "$(dirname "$0")/common.sh"

succeeds openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \
    -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem
export ACCKILN_READ_TOKENS=reader
serve cache --tls-cert certificate.pem --tls-key key.pem
export ACCKILN_URL=$url
printf 'subroutine s\n!$acc wait\nend\n' >s.f90

succeeds env ACCKILN_TOKEN=secret acckiln-flang -c s.f90
says 'certificate.*compiling locally'
export ACCKILN_CA_FILE=certificate.pem
succeeds acckiln-flang -c s.f90
says '401.*ACCKILN_TOKEN.*compiling locally'
succeeds env ACCKILN_TOKEN=reader acckiln-flang -c s.f90
says '403.*compiling locally'
is_silent env ACCKILN_TOKEN=secret acckiln-flang -c s.f90
is_silent env ACCKILN_TOKEN=reader acckiln-flang -c s.f90

# The relay that one build has started serves the next, after the first one's folder is gone.
cp certificate.pem copy.pem && mkdir gone
(cd gone && ACCKILN_CA_FILE=../copy.pem ACCKILN_URL=http://${url#*//} acckiln-flang -c ../s.f90 2>log)
rm -r gone
is_silent env ACCKILN_CA_FILE=copy.pem ACCKILN_TOKEN=reader acckiln-flang -c s.f90
