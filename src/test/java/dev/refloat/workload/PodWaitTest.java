package dev.refloat.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cluster.Yaml;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodWaitTest {
  private static final String STARTED =
      "containerStatuses: [{name: app, state: {waiting: {reason: PodInitializing}}}]";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          nodeName: null, schedulingGates: [{name: a/b}, {name: c}] | | waits for the scheduling gate a/b, c to be removed
          nodeName: null, schedulerName: absent | | waits for the scheduler absent
          nodeName: null | conditions: [{type: PodScheduled, reason: SchedulerError, message: Binding failed.}] | waits for the scheduler default-scheduler (SchedulerError: Binding failed)
          | | waits for the kubelet of node n1 to start it
          | phase: Failed, reason: OutOfcpu, message: No room | has ended (OutOfcpu: No room)
          | phase: Succeeded | has ended (Succeeded)
          | phase: Pending, reason: AppArmor, message: No profile | is held back on node n1 (AppArmor: No profile)
          | $STARTED, conditions: [{type: PodReadyToStartContainers, status: 'False'}] | waits for its volumes and network, and then for the image i of container app
          | $STARTED | waits for the image i of container app
          containers: [{name: app, image: i, lifecycle: {postStart: {}}}] | $STARTED | waits for the image i or the postStart hook of container app
          | containerStatuses: [{name: app, state: {waiting: {reason: PreStartHookError, message: no CPUs}}}] | waits for container app (PreStartHookError: no CPUs)
          initContainers: [{name: done}, {name: schema}] | $STARTED, initContainerStatuses: [{name: done, ready: true}, {name: schema, state: {running: {}}}] | waits for init container schema to finish
          initContainers: [{name: mesh, restartPolicy: Always, startupProbe: {}}] | $STARTED, initContainerStatuses: [{name: mesh, state: {running: {}}}] | waits for the startup probe of sidecar container mesh
          initContainers: [{name: mesh, restartPolicy: Always, readinessProbe: {}}] | $STARTED, initContainerStatuses: [{name: mesh, started: true, state: {running: {}}}] | waits for the readiness probe of sidecar container mesh
          initContainers: [{name: mesh, restartPolicy: Always}, {name: schema}] | $STARTED, initContainerStatuses: [{name: mesh, started: true, state: {running: {}}}, {name: schema, state: {running: {}}}] | waits for init container schema to finish
          containers: [{name: app, startupProbe: {}, readinessProbe: {}}] | containerStatuses: [{name: app, state: {running: {}}}] | waits for the startup probe of container app
          containers: [{name: app, startupProbe: {}, readinessProbe: {}}] | containerStatuses: [{name: app, started: true, state: {running: {}}}] | waits for the readiness probe of container app
          | containerStatuses: [{name: app, state: {running: {}}}] | waits for container app to be reported ready
          | containerStatuses: [{name: app, state: {terminated: {exitCode: 0}}}] | waits for container app to be restarted
          readinessGates: [{conditionType: lb/x}] | containerStatuses: [{name: app, ready: true}] | waits for its readiness gate lb/x
          readinessGates: [{conditionType: lb/x}] | containerStatuses: [{name: app, ready: true}], conditions: [{type: lb/x, status: 'False', reason: Draining}] | waits for its readiness gate lb/x (Draining)
          | containerStatuses: [{name: app, ready: true}] | has ready containers, but waits for node n1 to report it Ready
          """)
  void eachWaitIsNamedAndNoneIsAFault(String spec, String status, String words) {
    Pod pod =
        Pod.of(
            Yaml.merge(
                Yaml.parse("spec: {nodeName: n1, containers: [{name: app, image: i}]}"),
                Yaml.parse(
                    "{spec: {%s}, status: {%s}}"
                        .formatted(
                            Objects.toString(spec, ""),
                            Objects.toString(status, "").replace("$STARTED", STARTED)))));

    assertThat(pod.trouble()).isEqualTo(words);
    assertThat(pod.failing()).isFalse();
  }
}
