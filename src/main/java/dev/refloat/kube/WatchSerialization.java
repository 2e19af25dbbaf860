package dev.refloat.kube;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.refloat.api.Kind;
import dev.refloat.json.BoundedTree;
import dev.refloat.json.Json;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;

/**
 * Has fabric8 read watch events so that no object can end a watch or fill the heap. The SDK gets
 * only the top of each resource, and the cache gets other objects as bounded trees.
 */
final class WatchSerialization {
  /** Down to status.conditions[0].reason. */
  private static final BoundedTree TOP = new BoundedTree(4, 5_000);

  private WatchSerialization() {}

  static KubernetesSerialization create() {
    SimpleModule top =
        new SimpleModule()
            .addDeserializer(
                JsonNode.class,
                new JsonDeserializer<>() {
                  @Override
                  public JsonNode deserialize(JsonParser parser, DeserializationContext context)
                      throws IOException {
                    return TOP.read(parser);
                  }
                })
            .addDeserializer(
                ManagedFieldsEntry.class,
                new JsonDeserializer<>() {
                  @Override
                  public ManagedFieldsEntry deserialize(
                      JsonParser parser, DeserializationContext context) throws IOException {
                    parser.skipChildren();
                    return new ManagedFieldsEntry();
                  }
                });
    return new KubernetesSerialization(
        new ObjectMapper(BoundedTree.factory())
            .registerModule(top)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES),
        true) {
      @Override
      public <T> T unmarshal(String text, Class<T> type) {
        JsonNode event =
            type == WatchEvent.class ? Json.parseReply(text) : MissingNode.getInstance();
        String action = event.path("type").asText("ERROR");
        boolean forTheSdk = event.at("/object/apiVersion").asText().equals(Kind.API_VERSION);
        return action.equals("ERROR") || forTheSdk
            ? super.unmarshal(text, type)
            : type.cast(new WatchEvent(new WatchedObject(event.path("object")), action));
      }
    };
  }
}
