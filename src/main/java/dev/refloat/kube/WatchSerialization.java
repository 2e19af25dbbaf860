package dev.refloat.kube;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.refloat.json.BoundedTree;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;

/** Has fabric8 read only the top of each object, so that none can end a watch or fill the heap. */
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
        true);
  }
}
