package dev.refloat.operator.watch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Meta;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Yaml;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Clients;
import dev.refloat.kube.HttpApi;
import dev.refloat.kube.config.Access;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import java.net.InetAddress;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ServerWatchesTest {
  @Test
  void aWatchThatHasExpiredIsOpenedAnewAndItsListenersAreTold() {
    String pods = "/api/v1/namespaces/test/pods?";
    String watch =
        pods + "allowWatchBookmarks=true&resourceVersion=%d&timeoutSeconds=600&watch=true";
    String list = Json.write(Yaml.parse("{metadata: {resourceVersion: '%d'}, items: []}"));
    String expired =
        Json.write(Yaml.parse("{type: ERROR, object: {apiVersion: v1, kind: Status, code: 410}}"));
    // No model class could take that port.
    String added =
        Json.write(
            Yaml.parse(
                "{type: ADDED, object: {apiVersion: v1, kind: Pod, metadata: {name: db-0,"
                    + " resourceVersion: '8'}, spec: {containers: [{ports: [{containerPort:"
                    + " 3000000000}]}]}}}"));
    KubernetesMockServer server = new KubernetesMockServer(false);
    server.init(InetAddress.getLoopbackAddress(), 0);
    server
        .expect()
        .get()
        .withPath(pods + "fieldSelector=metadata.name%3D-&resourceVersion=0")
        .andReturn(200, list.formatted(1))
        .once();
    server
        .expect()
        .get()
        .withPath(watch.formatted(1))
        .andUpgradeToWebSocket()
        .open()
        .waitFor(1)
        .andEmit(expired)
        .done()
        .once();
    server
        .expect()
        .get()
        .withPath(pods + "fieldSelector=metadata.name%3D-&resourceVersion=0")
        .andReturn(200, list.formatted(7))
        .always();
    server
        .expect()
        .get()
        .withPath(watch.formatted(7))
        .andUpgradeToWebSocket()
        .open()
        .waitFor(1)
        .andEmit(added)
        .done()
        .always();
    Config config = new ConfigBuilder(Config.empty()).withMasterUrl(server.url("/")).build();
    List<String> heard = new CopyOnWriteArrayList<>();

    try (KubernetesClient client = Clients.connectForWatches(Access.of(config), "test");
        ServerWatches watches = new ServerWatches(client, new HttpApi(client), false)) {
      watches.tell(
          new ServerWatches.Listener() {
            @Override
            public void changed(ApiType type, JsonNode object, boolean deleted) {
              heard.add(Meta.of(object).name());
            }

            @Override
            public void interrupted(ApiType type, String namespace, long version) {
              heard.add("interrupted");
            }
          });
      watches.cover(ApiType.POD, "test");

      Await.until("the pod", () -> heard.contains("db-0"));
      assertThat(Collections.frequency(heard, "interrupted"))
          .as("at its start and at its end")
          .isGreaterThanOrEqualTo(2);
    } finally {
      server.destroy();
    }
  }
}
