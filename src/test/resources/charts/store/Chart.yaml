apiVersion: v2
name: store
description: Has its version in a claim template's labels, so that no later version can be installed over it.
version: 1.0.0
