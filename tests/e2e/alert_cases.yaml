# For `promtool test rules`. Each case names exactly the alerts that fire.
rule_files: [alerts.json]
tests:
  - name: healthy
    interval: 1m
    input_series:
      - {series: 'up{job="plimsoll", pod="a"}', values: 1x40}
      - {series: 'up{job="plimsoll", pod="b"}', values: 0x40}
      - {series: 'plimsoll_cache_trusted{job="plimsoll"}', values: 1x35 0x5}
      - {series: 'plimsoll_cache_state{job="plimsoll", kind="NodePool", state="absent"}', values: 1x40}
      - {series: 'plimsoll_policy_valid{job="plimsoll"}', values: 1x40}
      - {series: 'plimsoll_policy_valid{job="another"}', values: 0x40}
      - {series: 'plimsoll_certificate_healthy{job="plimsoll"}', values: 1x40}
      - {series: 'plimsoll_certificate_expiry_timestamp_seconds{job="plimsoll", certificate="ca"}', values: 700000x40}
      - {series: 'plimsoll_false_denials_total{job="plimsoll"}', values: 3x40}
      - {series: 'plimsoll_requests_total{job="plimsoll", route="validate", code="200"}', values: 0+9x40}
      - {series: 'plimsoll_requests_total{job="plimsoll", route="other", code="404"}', values: 0+9x40}
      - {series: 'plimsoll_request_duration_seconds_bucket{job="plimsoll", le="0.25"}', values: 0+9x40}
      - {series: 'plimsoll_request_duration_seconds_bucket{job="plimsoll", le="+Inf"}', values: 0+9x40}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 40m, exp_samples: []}
  - name: broken
    interval: 1m
    input_series:
      - {series: 'up{job="plimsoll"}', values: 0x40}
      - {series: 'up{job="plimsoll-scheduler"}', values: 1x40}
      - {series: 'plimsoll_cache_trusted{job="plimsoll-scheduler"}', values: 0x40}
      - {series: 'plimsoll_cache_state{job="plimsoll", kind="Node", state="forbidden"}', values: 1x40}
      - {series: 'plimsoll_policy_valid{job="plimsoll"}', values: 0x40}
      - {series: 'plimsoll_certificate_healthy{job="plimsoll"}', values: 0x40}
      - {series: 'plimsoll_certificate_expiry_timestamp_seconds{job="plimsoll", certificate="ca"}', values: 500000x40}
      - {series: 'plimsoll_false_denials_total{job="plimsoll"}', values: 0x20 1x20}
      - {series: 'plimsoll_internal_errors_total{job="plimsoll"}', values: 0+1x40}
      - {series: 'plimsoll_log_lines_dropped_total{job="plimsoll"}', values: 0+1x40}
      - {series: 'plimsoll_requests_total{job="plimsoll", route="filter", code="403"}', values: 0+9x40}
      - {series: 'plimsoll_request_duration_seconds_bucket{job="plimsoll", le="0.25"}', values: 0+5x40}
      - {series: 'plimsoll_request_duration_seconds_bucket{job="plimsoll", le="1"}', values: 0+9x40}
      - {series: 'plimsoll_request_duration_seconds_bucket{job="plimsoll", le="+Inf"}', values: 0+9x40}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="PlimsollDown"}', value: 1}
          - {labels: '{alertname="PlimsollCacheUntrusted"}', value: 1}
          - {labels: '{alertname="PlimsollKindUnreadable"}', value: 1}
          - {labels: '{alertname="PlimsollPolicyBroken"}', value: 1}
          - {labels: '{alertname="PlimsollCertificateTrouble"}', value: 1}
          - {labels: '{alertname="PlimsollCertificateExpiring"}', value: 1}
          - {labels: '{alertname="PlimsollFalseDenial"}', value: 1}
          - {labels: '{alertname="PlimsollInternalErrors"}', value: 1}
          - {labels: '{alertname="PlimsollRefusingRequests"}', value: 1}
          - {labels: '{alertname="PlimsollSlow"}', value: 1}
          - {labels: '{alertname="PlimsollAuditLinesDropped"}', value: 1}
