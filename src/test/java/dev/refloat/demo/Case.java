package dev.refloat.demo;

import dev.refloat.fixture.Stage;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The things that users suffer from. Each is played the same way on a native object and on ours.
 */
public enum Case {
  BAD_RELEASE("A bad release is Ready", Cases::badRelease),
  BAD_CONFIG("A bad config is corrected", Cases::badConfig),
  CLAIM_LABELS("Version in claim labels", Cases::versionInClaimLabels),
  UNTYPED_STRATEGY("rollingUpdate without type", Cases::untypedStrategy),
  PRIORITY_CLASS("Misspelt priority class", Cases::misspeltPriorityClass),
  NO_DIP("Deployment must not dip", Cases::deploymentNeverDips),
  SCALE_DOWN("Scale-down of full members", Cases::scaleDown),
  RESIZE("More memory", Cases::moreMemory),
  CONFIG_MAP("A bad ConfigMap", Cases::badConfigMap);

  private final String title;

  @SuppressWarnings("ImmutableEnumChecker") // A method reference has no state.
  private final Function<Cases, Finding> story;

  Case(String title, Function<Cases, Finding> story) {
    this.title = title;
    this.story = story;
  }

  public int number() {
    return List.of(values()).indexOf(this) + 1;
  }

  public String title() {
    return title;
  }

  public Finding play(
      Stage stage, Containers containers, boolean managed, Consumer<String> progress) {
    return story.apply(new Cases(stage, containers, managed, progress));
  }
}
