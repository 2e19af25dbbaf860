package dev.refloat.soak;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.refloat.json.Json;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An HTTP/1.1 message with a body of known length, one character to a byte. */
record Message(String head, String body) {
  private static final String END_OF_HEAD = "\r\n\r\n";
  private static final Pattern LENGTH = Pattern.compile("(?i)\r\ncontent-length: *([0-9]+)");

  static Message read(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf(END_OF_HEAD, head.length() - END_OF_HEAD.length()) < 0) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
      head.append((char) next);
    }
    Matcher length = LENGTH.matcher(head);
    byte[] body = in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
    return new Message(head.toString(), new String(body, ISO_8859_1));
  }

  /** A failure as the API server words one. */
  static Message failure(int code, String reason) {
    String body =
        """
        {"kind":"Status","apiVersion":"v1","status":"Failure","message":"injected by the soak",\
        "reason":"%s","code":%d}\
        """
            .formatted(reason, code);
    return new Message(
        "HTTP/1.1 %d %s\r\nContent-Type: application/json\r\nContent-Length: %d%s%s"
            .formatted(
                code, reason, body.length(), code == 429 ? "\r\nRetry-After: 1" : "", END_OF_HEAD),
        body);
  }

  void writeTo(OutputStream out) throws IOException {
    out.write((head + body).getBytes(ISO_8859_1));
    out.flush();
  }

  Message with(String header) {
    return new Message(head.replaceFirst("\r\n", "\r\n" + header + "\r\n"), body);
  }

  boolean has(String header) {
    return head.toLowerCase(Locale.ROOT).contains("\r\n" + header + ":");
  }

  String firstLine() {
    return head.substring(0, head.indexOf('\r'));
  }

  boolean opensWatch() {
    return firstLine().contains("watch=true");
  }

  boolean changesSomething() {
    return !head.startsWith("GET ") && !firstLine().contains("dryRun");
  }

  boolean deletesPod() {
    return changesSomething() && head.startsWith("DELETE ") && firstLine().contains("/pods/");
  }

  /** Of the pod that it deletes or evicts. */
  String podUid() {
    return Json.parse(body).findPath("preconditions").path("uid").asText();
  }

  boolean createsChildIn(String namespace) {
    return changesSomething()
        && firstLine()
            .matches(
                "POST /apis/apps/v1/namespaces/" + namespace + "/(statefulsets|deployments)[? ].*");
  }
}
