- write: 1
  listeners:
    - http
  warnings:
    - 'LookupFailed: Certificates could not be listed, so managed listeners stay as they were. Fix the cause and write the Gateway again: connection refused'
- write: 2
  listeners:
    - auto-a: {hostname: a.io, port: 443, protocol: HTTPS}
  warnings:
    - 'LookupFailed: Certificates could not be listed, so managed listeners stay as they were. Fix the cause and write the Gateway again: connection refused'
    - 'ListenerRemoved: listener auto-b for b.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'LastListener: listener auto-a for a.io stays with no accepted claim, since a Gateway needs one listener. Add another, or delete the Gateway.'
