package dev.refloat.e2e;

import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import java.util.List;

/**
 * A set of one pod that keeps every kind of file and appends to a journal. It writes a digest of
 * all its data when it stops, into the volume, and compares that when it starts.
 */
public record Keeper(Stage stage, String image, boolean root) {
  private static final String PROGRAM =
      """
      cd /$DIR || exit
      trap 'stop=1' TERM
      digest() { { find d -exec stat -c '%n %u:%g %a %y %h %s %N' {} + | sort; find d -type f -exec md5sum {} + | sort
        getfattr -d d/file; [ $(du -k d/holes | cut -f1) -lt 999 ] && echo sparse; } 2>&1; }
      if [ ! -e d ]; then
        mkdir -p d/'odd name' && head -c 3000000 /dev/urandom >d/file && ln d/file d/hard && ln -s file d/soft && mkfifo d/pipe
        truncate -s 64M d/holes; chmod 440 d/hard; chmod 2750 d/odd*; echo x >.hidden
        chmod u+w d/file; setfattr -n user.note -v kept d/file; chmod u-w d/file
        [ $(id -u) = 0 ] && chown -h 7:8 d/soft d/holes
        echo new >>starts
      elif digest | cmp -s - sealed && [ -e .hidden ]; then echo equal >>starts
      else echo DIFFERENT >>starts; digest | diff sealed -
      fi
      [ "$0" = once ] && exec cat starts
      rm -f sealed; touch d/single; ln -f d/single d/twin; touch /tmp/ready
      until [ "$stop" ]; do date >>d/journal; sleep 0.2; done
      # Parts a hard link that the first copy has seen.
      cp -p d/twin d/parted && mv d/parted d/twin
      digest >sealed
      """;

  public Spec spec(String name) {
    Spec spec =
        Spec.statefulSet(name)
            .replicas(1)
            .image(image)
            .size("2Gi")
            .claim("spec: {storageClassName: standard}")
            .spec("storage: {migration: Copy}")
            .pod("terminationGracePeriodSeconds: 60")
            .container(
                "{env: [{name: DIR, value: data}], readinessProbe: {exec: {command: [test, -f,"
                    + " /tmp/ready]}, periodSeconds: 2}}");
    spec.object()
        .withObject("/spec/template/spec/containers/0")
        .putArray("command")
        .add("sh")
        .add("-c")
        .add(PROGRAM);
    return root ? spec : spec.container(StagesE2E.RESTRICTED);
  }

  /** What it found at each start: new, equal or DIFFERENT. */
  public List<String> starts(String pod) {
    return stage
        .kubectl("exec", pod, "--", "sh", "-c", "cat /$DIR/starts")
        .run()
        .orThrow()
        .lines()
        .toList();
  }
}
