package dev.refloat.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Hides the fields of these names, at any depth, from a reader that asks for the next name. */
final class SkippingParser extends JsonParserDelegate {
  private final Set<String> skipped;

  SkippingParser(JsonParser parser, Set<String> skipped) {
    super(parser);
    this.skipped = skipped;
  }

  @Override
  public @Nullable String nextFieldName() throws IOException {
    String name = delegate.nextFieldName();
    while (name != null && skipped.contains(name)) {
      delegate.nextToken();
      delegate.skipChildren();
      name = delegate.nextFieldName();
    }
    return name;
  }
}
