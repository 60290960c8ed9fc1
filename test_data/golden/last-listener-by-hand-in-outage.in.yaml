- failing: {Certificate: connection refused}
# Listeners that were never stored are no history to keep: one stays, and only as the last.
- gateway:
    spec:
      listeners:
        - {name: auto-a, hostname: a.io, port: 443, protocol: HTTPS}
        - {name: auto-b, hostname: b.io, port: 443, protocol: HTTPS}
