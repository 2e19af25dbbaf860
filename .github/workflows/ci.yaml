name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with: {distribution: temurin, java-version: "17", cache: maven}
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq rsync busybox-static acl
      - run: mvn --batch-mode --no-transfer-progress verify
      - run: .ci/check-rules

  end-to-end:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with: {distribution: temurin, java-version: "17", cache: maven}
      - uses: mamba-org/setup-micromamba@v2
      - uses: helm/kind-action@v1
        # Else it takes its own newest Kubernetes, which the tests may never have met.
        with: {cluster_name: refloat, version: v0.31.0, node_image: "kindest/node:v1.34.3", kubectl_version: v1.34.3}
      - name: Build and load the image
        run: |
          mvn --batch-mode --no-transfer-progress -DskipTests package jib:buildTar -Djib.to.image=localhost/refloat:e2e
          kind load image-archive target/jib-image.tar --name refloat
          printf 'FROM alpine:3.20\nRUN apk add rsync attr\n' | docker build -t localhost/tools:e2e -
          kind load docker-image localhost/tools:e2e --name refloat
          kind get kubeconfig --name refloat >"$RUNNER_TEMP/kubeconfig"
      - name: Test
        run: |
          mvn --batch-mode --no-transfer-progress verify -De2e.kubeconfig="$RUNNER_TEMP/kubeconfig" \
            -De2e.image=localhost/refloat:e2e -De2e.app1=busybox:1.36 -De2e.app2=busybox:1.37 \
            -De2e.copyImage=localhost/tools:e2e -De2e.keeper=localhost/tools:e2e
