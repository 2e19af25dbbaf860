package dev.refloat.json;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Kubernetes quantities as numbers, so that 1Ti equals 1024Gi. */
public final class Quantities {
  private Quantities() {}

  /** Empty if the text is no quantity. */
  public static Optional<BigDecimal> parse(String text) {
    try {
      return Optional.of(new Quantity(text).getNumericalAmount().stripTrailingZeros());
    } catch (IllegalArgumentException | ArithmeticException e) {
      return Optional.empty();
    }
  }

  /** The quantities of a resource list such as {@code requests}. */
  public static Map<String, BigDecimal> of(JsonNode resources) {
    Map<String, BigDecimal> amounts = new TreeMap<>();
    resources.forEachEntry(
        (name, value) -> parse(value.asText()).ifPresent(amount -> amounts.put(name, amount)));
    return amounts;
  }

  /** In the largest binary unit that divides it. */
  public static String ofBytes(BigDecimal bytes) {
    List<String> units = List.of("", "Ki", "Mi", "Gi", "Ti", "Pi");
    BigInteger whole = bytes.toBigInteger();
    int unit = Math.min(Math.max(0, whole.getLowestSetBit()) / 10, units.size() - 1);
    return whole.shiftRight(10 * unit) + units.get(unit);
  }
}
