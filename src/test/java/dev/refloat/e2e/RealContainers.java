package dev.refloat.e2e;

import dev.refloat.api.Meta;
import dev.refloat.demo.Containers;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.ApiType;
import java.util.List;

/** Busybox containers that each write a random file to their volume once. */
record RealContainers(String firstImage, String secondImage) implements Containers {
  private static final String APPLICATION =
      """
      command:
      - sh
      - -c
      - |
        test "$CONFIG" != bad || exit 1
          test "$CONFIG" = sick || touch /tmp/health
          httpd -p 18080 -h /tmp
        mkdir -p /data
        test -f /data/id || cat /proc/sys/kernel/random/uuid >/data/id
        touch /tmp/ready
        trap exit TERM
        sleep 86400 & wait
      readinessProbe: {exec: {command: [test, -f, /tmp/ready]}, periodSeconds: 1}
      env: [{name: CONFIG, value: good}]
      """;

  @Override
  public Spec version(Spec spec, int version) {
    return spec.image(version == 1 ? firstImage : secondImage).container(APPLICATION);
  }

  @Override
  public Spec misconfigured(Spec spec) {
    return spec.container("env: [{name: CONFIG, value: bad}]");
  }

  @Override
  public Spec serving(Spec spec) {
    return spec;
  }

  @Override
  public Spec sick(Spec spec) {
    return spec.container("env: [{name: CONFIG, value: sick}]");
  }

  @Override
  public List<String> data(Stage stage, App app) {
    return app.all(ApiType.POD).stream()
        .map(
            pod ->
                stage.kubectl("exec", Meta.of(pod).name(), "--", "cat", "/data/id").run().orThrow())
        .toList();
  }

  @Override
  public void cure(Stage stage, String pod) {
    stage.kubectl("exec", pod, "--", "touch", "/tmp/health").run().orThrow();
  }
}
