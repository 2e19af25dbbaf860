package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Kind;
import dev.refloat.model.Mirror.Change;
import java.util.Optional;

/** Calls the judges of a Deployment for a real write, as {@link DeploymentWorld} does. */
final class MirroredDeployment implements Mirror.Judges {
  private final Mirror mirror;
  private final DeploymentJudge releases;
  private final ConfigJudge config;

  MirroredDeployment(Mirror mirror) {
    this.mirror = mirror;
    this.releases = new DeploymentJudge(mirror.world.store);
    this.config = new ConfigJudge(mirror.world.store, Kind.DEPLOYMENT);
    // It takes the first config that it sees for the proven one.
    releases.unapprovedPods();
  }

  @Override
  public Optional<String> approve() {
    return releases.noteApproval();
  }

  @Override
  public void before(Change change) {}

  @Override
  public void after(Change change) {
    if (change.isOf("Deployment")
        && change.differsAt("/spec")
        && !change.before().isMissingNode()
        && !change.after().isMissingNode()) {
      mirror.judge(
          "an update of a Deployment", change.raced(), () -> releases.judgeUpdate(change.before()));
    }
    if (change.isOfOwnPod() && change.before().isMissingNode()) {
      mirror.judge(
          "the template of a pod that is created",
          false,
          () ->
              assertThat(releases.unapprovedPods())
                  .as("the pods of a release that nobody approved")
                  .isLessThanOrEqualTo(1));
    }
    if (change.saysReady()) {
      mirror.judge("Ready", change.raced(), releases::judgeReady);
    }
    mirror.judge(
        "copies of config, at each write", change.raced() && change.saysReady(), config::look);
  }
}
