# Argo CD's resource actions for a ManagedStatefulSet or ManagedDeployment.
# Each writes to the resource what the command of that name does, so self-heal finds nothing to undo.
discovery.lua: |
  local status = obj.status or {}
  local annotations = obj.metadata.annotations or {}
  local ready = {}
  for _, condition in ipairs(status.conditions or {}) do
    if condition.type == "Ready" then
      ready = condition
    end
  end

  -- The status of an earlier generation names the rollout before this one.
  local current = status.observedGeneration == obj.metadata.generation
  local paused = annotations["refloat.dev/paused"] ~= nil
  local suspended = annotations["refloat.dev/suspend"] ~= nil
  local failed = ready.reason == "RolledBack" or ready.reason == "CheckFailed" or ready.reason == "MigrationHeld"
  return {
    promote = { disabled = not current or suspended or (status.rollout or {}).approval == nil },
    abort = { disabled = not current or suspended or ready.status ~= "False" or ready.reason == "RolledBack" },
    retry = { disabled = not failed },
    pause = { disabled = paused or suspended },
    resume = { disabled = not paused and not suspended },
  }
definitions:
  - name: promote
    action.lua: |
      obj.metadata.annotations = obj.metadata.annotations or {}
      obj.metadata.annotations["refloat.dev/approved"] = obj.status.rollout.approval
      return obj
  - name: abort
    action.lua: |
      obj.metadata.annotations = obj.metadata.annotations or {}
      obj.metadata.annotations["refloat.dev/aborted"] = (obj.status.rollout or {}).revision or obj.status.updateRevision
      return obj
  - name: retry
    action.lua: |
      if obj.metadata.annotations ~= nil then
        obj.metadata.annotations["refloat.dev/aborted"] = nil
      end
      obj.spec.recovery = obj.spec.recovery or {}
      obj.spec.recovery.retry = "version-" .. obj.metadata.resourceVersion
      return obj
  - name: pause
    action.lua: |
      obj.metadata.annotations = obj.metadata.annotations or {}
      obj.metadata.annotations["refloat.dev/paused"] = "true"
      return obj
  - name: resume
    action.lua: |
      if obj.metadata.annotations ~= nil then
        obj.metadata.annotations["refloat.dev/paused"] = nil
        obj.metadata.annotations["refloat.dev/suspend"] = nil
      end
      return obj
