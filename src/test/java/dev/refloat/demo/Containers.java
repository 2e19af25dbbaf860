package dev.refloat.demo;

import dev.refloat.fixture.App;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.ApiType;
import java.util.List;

/** How the pods of the cases are made, on simulated nodes or on real ones. */
public interface Containers {
  /** A healthy application, in version 1 or 2. */
  Spec version(Spec spec, int version);

  /** The application with a configuration that makes it crash. */
  Spec misconfigured(Spec spec);

  /** Has it answer on port 18080. */
  Spec serving(Spec spec);

  /** The application in a release that is Ready, and answers with an error. */
  Spec sick(Spec spec);

  /** Makes a running pod of that release answer well. */
  void cure(Stage stage, String pod);

  /** What identifies the data on the volumes of the app's pods. */
  List<String> data(Stage stage, App app);

  /** The stand-in node fails pods by image name, and a claim's UID is all there is to its data. */
  Containers SIMULATED =
      new Containers() {
        @Override
        public Spec version(Spec spec, int version) {
          return spec.image("app:" + version);
        }

        @Override
        public Spec misconfigured(Spec spec) {
          return spec.image(Spec.CRASHING);
        }

        @Override
        public Spec serving(Spec spec) {
          return spec.serving();
        }

        @Override
        public Spec sick(Spec spec) {
          return spec.image(Spec.SICK);
        }

        @Override
        public void cure(Stage stage, String pod) {
          stage.kubectl("set", "image", "pod/" + pod, "app=" + Spec.GOOD).run().orThrow();
        }

        @Override
        public List<String> data(Stage stage, App app) {
          return app.identities(ApiType.CLAIM);
        }
      };
}
