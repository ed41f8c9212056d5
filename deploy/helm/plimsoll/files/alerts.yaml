# In job names, the chart replaces plimsoll with the release's name. docs/operations.md says what to do about each alert.
groups:
  - name: plimsoll
    rules:
      - alert: PlimsollDown
        expr: absent(up{job="plimsoll"} == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica is up, so new pods go unchecked, or are refused if the webhook fails closed.
      - alert: PlimsollCacheUntrusted
        expr: plimsoll_cache_trusted{job=~"plimsoll(-scheduler)?"} == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pod }} cannot vouch for its view of the cluster, so every verdict is unknown."
      - alert: PlimsollKindUnreadable
        expr: |
          max by (job, kind) (plimsoll_cache_state{job=~"plimsoll(-scheduler)?", state=~"loading|stale|forbidden"})
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Plimsoll cannot read {{ $labels.kind }} objects; its log says why."
      - alert: PlimsollPolicyBroken
        expr: plimsoll_policy_valid{job=~"plimsoll(-scheduler)?"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pod }} keeps its last good policy, and no new replica can start until the file is mended."
      - alert: PlimsollCertificateTrouble
        expr: plimsoll_certificate_healthy{job=~"plimsoll(-scheduler)?"} == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pod }} cannot reload, renew or inject its certificates; its log says why."
      - alert: PlimsollCertificateExpiring
        expr: |
          min by (job, certificate) (plimsoll_certificate_expiry_timestamp_seconds{job=~"plimsoll(-scheduler)?"})
            - time() < 7 * 86400
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "The {{ $labels.certificate }} certificate has less than a week left."
      - alert: PlimsollFalseDenial
        expr: sum by (job) (increase(plimsoll_false_denials_total{job=~"plimsoll(-scheduler)?"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: A pod that was judged never to fit got a node. Enforce mode would have refused it.
      - alert: PlimsollInternalErrors
        expr: sum by (job) (increase(plimsoll_internal_errors_total{job=~"plimsoll(-scheduler)?"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Reviews failed inside Plimsoll and were allowed unchecked.
      - alert: PlimsollRefusingRequests
        expr: |
          sum by (job, route, code) (
            rate(plimsoll_requests_total{job=~"plimsoll(-scheduler)?", route!="other", code!="200"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "/{{ $labels.route }} keeps answering {{ $labels.code }}."
      - alert: PlimsollSlow
        expr: |
          histogram_quantile(0.99, sum by (job, route, le) (
            rate(plimsoll_request_duration_seconds_bucket{job=~"plimsoll(-scheduler)?"}[5m]))) > 0.25
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "One in a hundred calls to /{{ $labels.route }} takes over 250 ms."
      - alert: PlimsollAuditLinesDropped
        expr: sum by (job) (increase(plimsoll_log_lines_dropped_total{job=~"plimsoll(-scheduler)?"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: The log's reader fell behind, so the audit log has gaps.
