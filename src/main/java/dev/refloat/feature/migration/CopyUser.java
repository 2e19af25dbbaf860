package dev.refloat.feature.migration;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import java.util.List;
import java.util.Optional;

/**
 * Who copies one claim. Root comes first, since only root can keep every owner. Where admission or
 * the storage does not allow that, the program's own user follows. If only the image knows that
 * user, it is the owner of the data.
 *
 * @param name root, program, or an owner as UID:GID. This is a stored format.
 */
public record CopyUser(String name) {
  public static final CopyUser ROOT = new CopyUser("root");
  public static final CopyUser PROGRAM = new CopyUser("program");

  private static final List<String> FILE_CAPABILITIES =
      List.of("CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "MKNOD", "SETFCAP");

  /** Empty unless the text is a UID that is not root's, a colon and a GID. */
  public static Optional<CopyUser> owner(String ids) {
    return Optional.of(new CopyUser(ids)).filter(any -> ids.matches("[1-9][0-9]{0,8}:[0-9]{1,9}"));
  }

  /** Who tries next, after the storage has turned this user away. */
  public Optional<CopyUser> next(ProgramUser program, String dataOwner) {
    if (program.id().isPresent()) {
      return Optional.of(PROGRAM).filter(any -> equals(ROOT) && program.id().getAsLong() != 0);
    }
    return owner(dataOwner).filter(any -> equals(ROOT) || equals(PROGRAM));
  }

  ObjectNode securityContext(ProgramUser program) {
    ObjectNode context = Json.copy(program.ofContainer());
    if (equals(ROOT)) {
      context.retain("seLinuxOptions", "seccompProfile", "appArmorProfile");
      context.put("runAsUser", 0).put("runAsGroup", 0).put("runAsNonRoot", false);
      context.put("allowPrivilegeEscalation", false).put("readOnlyRootFilesystem", true);
      context.withArray("/capabilities/drop").add("ALL");
      FILE_CAPABILITIES.forEach(context.withArray("/capabilities/add")::add);
    } else if (!equals(PROGRAM)) {
      String[] ids = name.split(":", -1);
      context.put("runAsUser", Long.parseLong(ids[0])).put("runAsGroup", Long.parseLong(ids[1]));
    }
    return context;
  }
}
