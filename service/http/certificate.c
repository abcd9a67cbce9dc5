#include "service/http/certificate.h"

#include <gnutls/x509.h>
#include <stdlib.h>

#include "service/log.h"
#include "service/secret.h"
#include "storage/digest.h"

enum {
    MAX_CHAIN = 16
};

typedef struct Certificate {
    Digest text; /* of the chain */
    gnutls_pcert_st chain[MAX_CHAIN];
    unsigned length;
    gnutls_privkey_t key;
    time_t expiry;
    struct Certificate *former; /* is kept, since a handshake may still use it */
} Certificate;

static Certificate *_Atomic current;

static void free_certificate(Certificate *certificate)
{
    for (unsigned i = 0; i < certificate->length; i++)
        gnutls_pcert_deinit(&certificate->chain[i]);
    gnutls_privkey_deinit(certificate->key);
    free(certificate);
}

static gnutls_datum_t datum_of(const Blob *text)
{
    return (gnutls_datum_t){(unsigned char *)text->data, (unsigned)text->size};
}

/* Credentials put the chain in order, and hold the key against its first link. */
static int read_chain(Certificate *certificate, gnutls_datum_t chain, gnutls_datum_t key)
{
    gnutls_certificate_credentials_t credentials;
    int status = gnutls_certificate_allocate_credentials(&credentials);
    if (status < 0)
        return status;
    gnutls_x509_crt_t *links = NULL;
    unsigned count = 0;
    status = gnutls_certificate_set_x509_key_mem(credentials, &chain, &key, GNUTLS_X509_FMT_PEM);
    if (status >= 0)
        status = gnutls_certificate_get_x509_crt(credentials, 0, &links, &count);
    for (unsigned i = 0; i < count; i++) {
        if (status >= 0)
            status = i < MAX_CHAIN ? gnutls_pcert_import_x509(&certificate->chain[i], links[i], 0)
                                   : GNUTLS_E_SHORT_MEMORY_BUFFER;
        certificate->length += status >= 0;
        time_t expiry = gnutls_x509_crt_get_expiration_time(links[i]);
        if (!i || expiry < certificate->expiry)
            certificate->expiry = expiry;
        gnutls_x509_crt_deinit(links[i]);
    }
    gnutls_free(links);
    gnutls_certificate_free_credentials(credentials);
    return status;
}

static bool install(const Blob *chain, const Blob *key_text)
{
    Certificate *certificate = calloc(1, sizeof *certificate);
    if (!certificate)
        return LOG_FAILURE("out of memory");
    gnutls_datum_t key = datum_of(key_text);
    certificate->text = digest_of(blob_str(chain));
    certificate->former = current;
    int status = read_chain(certificate, datum_of(chain), key);
    if (status >= 0)
        status = gnutls_privkey_init(&certificate->key);
    if (status >= 0)
        status =
            gnutls_privkey_import_x509_raw(certificate->key, &key, GNUTLS_X509_FMT_PEM, NULL, 0);
    if (status >= 0 && !(current && digest_equal(&current->text, &certificate->text)))
        current = certificate;
    else
        free_certificate(certificate);
    return status >= 0 || LOG_FAILURE("--tls-cert and --tls-key must be a PEM certificate and its "
                                      "own key, with no password: %s",
                                      gnutls_strerror(status));
}

bool certificate_load(const char *chain_path, const char *key_path)
{
    Blob *chain = secret_read("--tls-cert", chain_path);
    Blob *key = chain ? secret_read("--tls-key", key_path) : NULL;
    bool is_loaded = key && install(chain, key);
    blob_release(chain);
    blob_release(key);
    return is_loaded;
}

int certificate_retrieve(gnutls_session_t session, const gnutls_datum_t *authorities,
                         int authority_count, const gnutls_pk_algorithm_t *algorithms,
                         int algorithm_count, gnutls_pcert_st **chain, unsigned *length,
                         gnutls_privkey_t *key)
{
    (void)session, (void)authorities, (void)authority_count, (void)algorithms,
        (void)algorithm_count;
    Certificate *certificate = current;
    *chain = certificate->chain;
    *length = certificate->length;
    *key = certificate->key;
    return 0;
}

time_t certificate_expiry(void)
{
    return current->expiry;
}

void certificate_release(void)
{
    for (Certificate *certificate; (certificate = current);) {
        current = certificate->former;
        free_certificate(certificate);
    }
}
