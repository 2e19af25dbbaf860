package dev.refloat.operator;

import dev.refloat.core.read.AutoscalerObjects;
import dev.refloat.kube.Api;
import dev.refloat.workload.Autoscaler;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks for a pass when an autoscaler comes to target a resource that leaves replicas out. They are
 * polled, and only while there is such a resource, since their CRDs may come and go.
 */
final class AutoscalerPoll implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(AutoscalerPoll.class);
  private static final Duration INTERVAL = Duration.ofSeconds(10);

  private final Api api;
  private final Settings settings;
  private final Consumer<Subject> wake;
  private final Supplier<Set<Subject>> withoutReplicas;
  private final ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor();
  private Map<Subject, Set<Autoscaler>> known = Map.of();

  AutoscalerPoll(
      Api api, Settings settings, Consumer<Subject> wake, Supplier<Set<Subject>> withoutReplicas) {
    this.api = api;
    this.settings = settings;
    this.wake = wake;
    this.withoutReplicas = withoutReplicas;
  }

  void start() {
    var unused =
        poller.scheduleWithFixedDelay(
            this::poll, INTERVAL.toSeconds(), INTERVAL.toSeconds(), TimeUnit.SECONDS);
  }

  private void poll() {
    try {
      Set<Subject> subjects = withoutReplicas.get();
      Map<Subject, Set<Autoscaler>> found =
          subjects.stream()
              .map(subject -> settings.namespaces().isEmpty() ? "" : subject.namespace())
              .distinct()
              .flatMap(namespace -> new AutoscalerObjects(api, namespace).all().stream())
              .collect(
                  Collectors.groupingBy(
                      autoscaler ->
                          new Subject(
                              autoscaler.kind(), autoscaler.namespace(), autoscaler.workload()),
                      Collectors.toSet()));
      subjects.stream()
          .filter(subject -> !Objects.equals(found.get(subject), known.get(subject)))
          .forEach(wake);
      known = found;
    } catch (RuntimeException e) {
      // A scheduled executor never runs a task again once it has thrown.
      LOG.debug("Cannot list autoscalers, and will keep trying", e);
    }
  }

  @Override
  public void close() {
    poller.shutdownNow();
  }
}
