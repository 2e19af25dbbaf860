apiVersion: v2
name: configured
description: Someone else's chart, with one replica that dies of a bad setting.
version: 1.0.0
