repo:
  namespace: a2ascope
  api: v2.0
