package dev.refloat.kube.config;

import static io.fabric8.kubernetes.client.utils.Utils.isNotNullOrEmpty;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.internal.CertUtils;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.function.Consumer;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Loads keys and authorities. fabric8 takes every PKCS#8 key for an RSA one ({@code
 * KubeconfigIT.fabric8AloneCannotLoadAPkcs8KeyThatIsNotRsa}), and would trust Java's authorities
 * beside the kubeconfig's ({@code KubeconfigIT.noAuthorityButTheKubeconfigsIsTrusted}).
 */
final class Tls {
  private Tls() {}

  static Consumer<HttpClient.Builder> adapt(Config config) {
    try {
      KeyManager[] keys = keys(config);
      TrustManager[] trust = trust(config);
      config.setClientCertData(null);
      config.setClientCertFile(null);
      return http -> http.sslContext(keys, trust);
    } catch (GeneralSecurityException | IOException e) {
      throw new KubeconfigException(
          "cannot use the kubeconfig's certificate-authority, client-certificate or client-key: "
              + e);
    }
  }

  private static Certificate[] certificates(@Nullable String data, @Nullable String file)
      throws GeneralSecurityException, IOException {
    return !isNotNullOrEmpty(data) && !isNotNullOrEmpty(file)
        ? new Certificate[0]
        : CertificateFactory.getInstance("X.509")
            .generateCertificates(CertUtils.getInputStreamFromDataOrFile(data, file))
            .toArray(Certificate[]::new);
  }

  private static TrustManager[] trust(Config config) throws GeneralSecurityException, IOException {
    Certificate[] authorities = certificates(config.getCaCertData(), config.getCaCertFile());
    if (authorities.length == 0) {
      return SSLUtils.trustManagers(config);
    }
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    for (Certificate authority : authorities) {
      store.setCertificateEntry("authority " + store.size(), authority);
    }
    TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
    factory.init(store);
    return factory.getTrustManagers();
  }

  private static KeyManager[] keys(Config config) throws GeneralSecurityException, IOException {
    Certificate[] chain = certificates(config.getClientCertData(), config.getClientCertFile());
    String algorithm = chain.length == 0 ? "RSA" : chain[0].getPublicKey().getAlgorithm();
    config.setClientKeyAlgo(algorithm);
    return algorithm.equals("RSA") || algorithm.equals("EC")
        ? SSLUtils.keyManagers(config)
        : ofPkcs8(config, algorithm, chain);
  }

  private static KeyManager[] ofPkcs8(Config config, String algorithm, Certificate[] chain)
      throws GeneralSecurityException, IOException {
    String pem =
        new String(
            CertUtils.getInputStreamFromDataOrFile(
                    config.getClientKeyData(), config.getClientKeyFile())
                .readAllBytes(),
            UTF_8);
    byte[] der = Base64.getMimeDecoder().decode(pem.replaceAll("-----[A-Z ]+-----", ""));
    char[] none = {};
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, none);
    store.setKeyEntry(
        "client",
        KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(der)),
        none,
        chain);
    KeyManagerFactory factory =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    factory.init(store, none);
    return factory.getKeyManagers();
  }
}
