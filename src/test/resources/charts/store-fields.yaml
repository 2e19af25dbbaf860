db:
  recovery: {stuckAfterSeconds: 300}
