package dev.refloat.cli.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.Request;
import java.util.regex.Pattern;

/** A server on which nothing can be changed: whatever is not a read or a dry run is not sent. */
record DryRunApi(Api server) implements Api {
  private static final Pattern LACKS_RIGHT =
      Pattern.compile("is forbidden: (User \"|cannot set (an ownerRef|blockOwnerDeletion))");

  /** The user lacks the right of the real write. */
  static final class NotAllowed extends IllegalStateException {
    NotAllowed(String message, ApiException cause) {
      super(message, cause);
    }
  }

  @Override
  public JsonNode send(Request request) {
    if (!request.method().equals("GET") && !request.query().containsKey("dryRun")) {
      throw new IllegalStateException(
          "a preview must not " + request.method() + " " + request.path());
    }
    try {
      return server.send(request.method().equals("POST") ? unblocking(request) : request);
    } catch (ApiException e) {
      // The operator has its own rights, so this refusal says nothing of what it would do.
      if (e.code() == 403 && LACKS_RIGHT.matcher(e.words()).find()) {
        throw new NotAllowed(
            "a plan asks the server by dry run, which needs the rights of the real write: "
                + e.words(),
            e);
      }
      throw e;
    }
  }

  /** That flag needs a right which those who edit workloads do not have. */
  private static Request unblocking(Request request) {
    JsonNode body = request.body().deepCopy();
    body.at("/metadata/ownerReferences")
        .forEach(owner -> ((ObjectNode) owner).remove("blockOwnerDeletion"));
    return new Request(
        request.method(), request.path(), request.query(), request.contentType(), body);
  }
}
