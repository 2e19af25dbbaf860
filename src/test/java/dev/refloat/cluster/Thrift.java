package dev.refloat.cluster;

/**
 * How a cluster that many tests share saves the processor. A benchmark's cluster does without, to
 * stay as users have theirs.
 */
public final class Thrift {
  /** Nothing reads these, and they take a part of every request's time. */
  public static final String FEWER_METRICS =
      "--disabled-metrics="
          + String.join(
              ",",
              "apiserver_admission_controller_admission_duration_seconds",
              "apiserver_admission_step_admission_duration_seconds",
              "apiserver_admission_step_admission_duration_seconds_summary",
              "apiserver_request_duration_seconds",
              "apiserver_request_filter_duration_seconds",
              "apiserver_request_sli_duration_seconds",
              "apiserver_request_total",
              "apiserver_response_sizes",
              "etcd_request_duration_seconds");

  private Thrift() {}

  static Command apply(String program, Command command) {
    Command overHttp1 = command.with("DISABLE_HTTP2", true);
    Command onOneCore = overHttp1.with("GOMAXPROCS", 1).with("GOGC", 1000);
    return switch (program) {
      case "kube-apiserver" -> overHttp1.and(FEWER_METRICS);
      // As on a busy cluster, changes that come close together are synced as one.
      case "kube-controller-manager" ->
          onOneCore.and(
              "--concurrent-statefulset-syncs=1",
              "--concurrent-deployment-syncs=1",
              "--concurrent-replicaset-syncs=1");
      default -> onOneCore;
    };
  }
}
