# Helm 4: helm plugin install FOLDER, then --post-renderer refloat
apiVersion: v1
type: postrenderer/v1
name: refloat
version: 0.1.0
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: sh
      args: ["${HELM_PLUGIN_DIR}/refloat-post-renderer"]
