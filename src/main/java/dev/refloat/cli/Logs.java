package dev.refloat.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import org.slf4j.LoggerFactory;

/** Adjusts what logback.xml sets up. */
final class Logs {
  enum Verbosity {
    debug,
    info,
    warn,
    error
  }

  enum Format {
    text,
    json
  }

  private Logs() {}

  static void configure(Verbosity verbosity, Format format) {
    LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
    context.getLogger("dev.refloat").setLevel(Level.toLevel(verbosity.name()));
    if (verbosity == Verbosity.error) {
      context.getLogger("ROOT").setLevel(Level.ERROR);
    }
    if (context.getLogger("ROOT").getAppender("out")
        instanceof ConsoleAppender<ILoggingEvent> console) {
      console.setTarget("System.out");
      console.start();
    }
    if (format == Format.json
        && context.getLogger("ROOT").getAppender("out")
            instanceof OutputStreamAppender<ILoggingEvent> out) {
      LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
      encoder.setLayout(new JsonLines());
      encoder.setCharset(UTF_8);
      out.setEncoder(encoder);
    }
  }

  /** Flat, unlike logback's own JSON, so that a log store can filter by resource. */
  private static final class JsonLines extends LayoutBase<ILoggingEvent> {
    @Override
    public String doLayout(ILoggingEvent event) {
      ObjectNode line =
          Json.object()
              .put("time", event.getInstant().toString())
              .put("level", event.getLevel().toString())
              .put("message", event.getFormattedMessage());
      if (event.getKeyValuePairs() != null) {
        event.getKeyValuePairs().forEach(field -> line.put(field.key, String.valueOf(field.value)));
      }
      if (event.getThrowableProxy() != null) {
        line.put("stack", ThrowableProxyUtil.asString(event.getThrowableProxy()));
      }
      return Json.write(line) + "\n";
    }
  }
}
