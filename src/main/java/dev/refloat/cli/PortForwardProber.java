package dev.refloat.cli;

import dev.refloat.api.Probe;
import dev.refloat.api.Verdict;
import dev.refloat.cli.inspect.NewChecks;
import dev.refloat.task.http.HttpProbes;
import dev.refloat.workload.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.LocalPortForward;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Optional;

/** Asks a pod through a port-forward, since a user's machine seldom reaches a pod's address. */
record PortForwardProber(KubernetesClient client) implements NewChecks.Prober {
  @Override
  public Verdict ask(Pod pod, int port, Probe.HttpGet probe) {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (LocalPortForward forward =
        client
            .pods()
            .inNamespace(pod.meta().namespace())
            .withName(pod.name())
            .portForward(port, loopback, 0)) {
      Verdict verdict =
          new HttpProbes(Optional.empty())
              .ask(
                  probe,
                  probe.url(loopback.getHostAddress(), forward.getLocalPort()),
                  pod.meta().namespace())
              .join();
      return verdict.result() == Verdict.Result.NoAnswer
          ? Verdict.Result.NoAnswer.saying("a port-forward to pod " + pod.name() + " got no answer")
          : verdict;
    } catch (IOException | KubernetesClientException e) {
      return Verdict.Result.NoAnswer.saying(
          "no port-forward to pod " + pod.name() + " could be made");
    }
  }
}
