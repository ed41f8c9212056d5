#include "certs/identity.h"

#include <openssl/ssl.h>

#include "certs/openssl.h"

namespace plimsoll {

void TlsIdentity::Load(const KeyPair& pair, std::string_view client_authorities) {
  const std::shared_ptr<SSL_CTX> owned(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX* context = owned.get();
  Expect(context != nullptr, "cannot set up TLS");
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  // AES-128 first, as in Go's servers: it is the cheapest.
  SSL_CTX_set_cipher_list(context, "ECDHE+AES128+AESGCM:ECDHE+AESGCM:ECDHE+CHACHA20");
  SSL_CTX_set_ciphersuites(context, "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256");
  SSL_CTX_set_options(context, SSL_OP_CIPHER_SERVER_PREFERENCE | SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
  // A resumed session would outlive a change of client authority, and neither Kubernetes client resumes.
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context, 0);
  SSL_CTX_set_mode(context,
                   SSL_MODE_RELEASE_BUFFERS | SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
  SSL_CTX_set_read_ahead(context, 1);

  const std::vector<Certificate> chain = ReadCertificates(pair.certificate);
  Expect(SSL_CTX_use_certificate(context, chain[0].get()) == 1, "cannot use the certificate");
  for (size_t i = 1; i < chain.size(); ++i) SSL_CTX_add1_chain_cert(context, chain[i].get());
  Expect(
      SSL_CTX_use_PrivateKey(context, ReadPrivateKey(pair.key).get()) == 1 && SSL_CTX_check_private_key(context) == 1,
      "the key does not belong to the certificate");

  if (!client_authorities.empty()) {
    for (const Certificate& authority : ReadCertificates(client_authorities)) {
      X509_STORE_add_cert(SSL_CTX_get_cert_store(context), authority.get());
    }
    // The handshake goes on whatever the client shows; routes that need a verified client check the result.
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, [](int /*valid*/, X509_STORE_CTX* /*chain*/) { return 1; });
  }
  const std::lock_guard lock(mutex_);
  context_ = owned;
}

std::shared_ptr<SSL_CTX> TlsIdentity::Context() const {
  const std::lock_guard lock(mutex_);
  return context_;
}

}  // namespace plimsoll
