# promtool test rules alerts.test.yml: each alert is quiet until it is due, and then fires.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="croupier-table",instance="studio:8050"}', values: 1x4 0x10}
      - {series: 'up{job="other"}', values: 0x14}
    alert_rule_test:
      - {alertname: CroupierDown, eval_time: 5m}
      - alertname: CroupierDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: page, job: croupier-table, instance: "studio:8050"}
            exp_annotations:
              summary: "studio:8050 does not answer"
              description: "Look at the machine, and at the service's log."

  - interval: 1m
    input_series:
      - {series: 'croupier_table_up', values: 1x4 0x10}
    alert_rule_test:
      - {alertname: CroupierTableHung, eval_time: 5m}
      - alertname: CroupierTableHung
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: "The table does not answer its own back office"
              description: "Read its log, and restart it."

  - interval: 1m
    input_series:
      - {series: 'croupier_journal_stopped', values: 0x4 1x10}
    alert_rule_test:
      - {alertname: CroupierJournalStopped, eval_time: 4m}
      - alertname: CroupierJournalStopped
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: "The table has stopped, as it cannot write its journal"
              description: "Make room on its disk. It goes on by itself."

  - interval: 1m
    input_series:
      - {series: 'croupier_replica_failing', values: 0x4 1x10}
    alert_rule_test:
      - {alertname: CroupierReplicaFailing, eval_time: 4m}
      - alertname: CroupierReplicaFailing
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: "The replica cannot be written. A table that waits for it has stopped"
              description: "`croupier doctor` gives the cause."

  - interval: 1m
    input_series:
      - {series: 'croupier_replica_lag', values: 0x4 1001x10}
    alert_rule_test:
      - {alertname: CroupierReplicaBehind, eval_time: 9m}
      - alertname: CroupierReplicaBehind
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations:
              summary: "The replica is over 1,000 entries behind"
              description: "A spare would lack them. Look at the network and the replica's disks."

  - interval: 1m
    input_series:
      - {series: 'croupier_disk_free_bytes', values: 3000000000x4 1000000000x10}
    alert_rule_test:
      - {alertname: CroupierDiskLow, eval_time: 9m}
      - alertname: CroupierDiskLow
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations:
              summary: "Under 2 GB is free on the journal's disk"
              description: "Move backups and logs off it."

  - interval: 1m
    input_series:
      - {series: 'croupier_shoe_online', values: 1x4 0x10}
    alert_rule_test:
      - {alertname: CroupierReaderOffline, eval_time: 5m}
      - alertname: CroupierReaderOffline
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: "The card reader is offline"
              description: "Check its cable and power. `croupier doctor` gives the cause."

  - interval: 1m
    input_series:
      - {series: 'croupier_witness_online', values: 1x4 0x30}
      - {series: 'croupier_witness_off', values: 0x9 1x25}
    alert_rule_test:
      - {alertname: CroupierWitnessOffline, eval_time: 5m}
      - alertname: CroupierWitnessOffline
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: "The witness is offline, so no coup can open"
              description: "Check its cable and power. A supervisor's `witness off` lets play go on."
      - {alertname: CroupierWitnessOffline, eval_time: 10m}
      - {alertname: CroupierWitnessOff, eval_time: 24m}
      - alertname: CroupierWitnessOff
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations:
              summary: "The witness is switched off, so one reader decides each result"
              description: "Mend it, or give `witness on`."

  - interval: 1m
    input_series:
      - {series: 'croupier_holds{hold="check_cards"}', values: 0x4 1x10}
    alert_rule_test:
      - {alertname: CroupierHoldStands, eval_time: 9m}
      - alertname: CroupierHoldStands
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: ticket, hold: check_cards}
            exp_annotations:
              summary: "The hold check_cards has stood for five minutes"
              description: "Send a supervisor to the table."

  - interval: 1m
    input_series:
      - {series: 'croupier_card_latency_seconds_bucket{le="0.05"}', values: 0+10x10 100x20}
      - {series: 'croupier_card_latency_seconds_bucket{le="0.5"}', values: 0+10x30}
      - {series: 'croupier_card_latency_seconds_bucket{le="+Inf"}', values: 0+10x30}
    alert_rule_test:
      - {alertname: CroupierCardsSlow, eval_time: 15m}
      - alertname: CroupierCardsSlow
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations:
              summary: "Over one card in a hundred takes more than 50 ms to record"
              description: "Look for other work on the machine, or a failing disk."

  - interval: 1m
    input_series:
      - {series: 'croupier_gateways', values: 1x4 0x10}
    alert_rule_test:
      - {alertname: CroupierNoGateway, eval_time: 5m}
      - alertname: CroupierNoGateway
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: "No gateway is linked, so no player can bet"
              description: "Read the table's log."

  - interval: 1m
    input_series:
      - {series: 'croupier_slips_total{answer="pending"}', values: 0x4 3x10}
      - {series: 'croupier_slips_total{answer="accepted"}', values: 0+50x14}
    alert_rule_test:
      - {alertname: CroupierSlipsPending, eval_time: 4m}
      - alertname: CroupierSlipsPending
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: ticket, answer: pending}
            exp_annotations:
              summary: "Slips were left pending"
              description: "Look at the table's disk and load."

  - interval: 1m
    input_series:
      - {series: 'croupier_publisher_failing{publisher="webhook"}', values: 0x4 1x10}
    alert_rule_test:
      - {alertname: CroupierPublisherFailing, eval_time: 6m}
      - alertname: CroupierPublisherFailing
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: page, publisher: webhook}
            exp_annotations:
              summary: "The publisher webhook cannot deliver"
              description: "`croupier doctor` gives the cause. Nothing is lost meanwhile."

  - interval: 1m
    input_series:
      - {series: 'croupier_publisher_lag{publisher="nats"}', values: 900x4 1500x10}
    alert_rule_test:
      - {alertname: CroupierPublisherBehind, eval_time: 9m}
      - alertname: CroupierPublisherBehind
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: ticket, publisher: nats}
            exp_annotations:
              summary: "The publisher nats is over 1,000 messages behind"
              description: "Its destination is too slow."

  - interval: 1m
    input_series:
      - {series: 'croupier_archive_failing', values: 0x4 1x10}
    alert_rule_test:
      - {alertname: CroupierArchiveFailing, eval_time: 6m}
      - alertname: CroupierArchiveFailing
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations:
              summary: "The archive has stopped, so searches and alarms are stale"
              description: "Read the table's log."

  - interval: 1m
    input_series:
      - {series: 'croupier_alarms_open', values: 0x4 2x20}
    alert_rule_test:
      - {alertname: CroupierAlarmUnanswered, eval_time: 19m}
      - alertname: CroupierAlarmUnanswered
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations:
              summary: "An alarm or a player's query has waited a quarter of an hour"
              description: "A supervisor should acknowledge it."

  - interval: 1m
    input_series:
      - {series: 'croupier_gateway_online{table="table-1"}', values: 1x4 0x10}
    alert_rule_test:
      - {alertname: CroupierGatewayCutOff, eval_time: 5m}
      - alertname: CroupierGatewayCutOff
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: page, table: table-1}
            exp_annotations:
              summary: "A gateway is cut off from table-1"
              description: "Check NATS, the network and that table."

  - interval: 1m
    input_series:
      - {series: 'croupier_gateway_turned_away_total', values: 7x4 9x10}
    alert_rule_test:
      - {alertname: CroupierGatewayFull, eval_time: 4m}
      - alertname: CroupierGatewayFull
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: "A gateway is turning players away"
              description: "Add a gateway, or raise its limit of connections."

  - interval: 1m
    input_series:
      - {series: 'croupier_wallet_linked', values: 1x4 0x30}
    alert_rule_test:
      - {alertname: CroupierWalletDown, eval_time: 5m}
      - alertname: CroupierWalletDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: "The wallet process is not linked, so no casino's player can bet"
              description: "Read the table's log."

  - interval: 1m
    input_series:
      - {series: 'croupier_casino_failing{casino="acme"}', values: 0x4 1x30}
    alert_rule_test:
      - {alertname: CroupierCasinoFailing, eval_time: 5m}
      - alertname: CroupierCasinoFailing
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: page, casino: acme}
            exp_annotations:
              summary: "The wallet of acme is failing"
              description: "`croupier doctor` gives the cause. Credits are kept and sent again."

  - interval: 1m
    input_series:
      - {series: 'croupier_casino_oldest_payment_seconds{casino="acme"}', values: 300x4 360x30}
    alert_rule_test:
      - {alertname: CroupierPaymentLate, eval_time: 4m}
      - alertname: CroupierPaymentLate
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: page, casino: acme}
            exp_annotations:
              summary: "A payment to acme has gone unanswered for five minutes"
              description: "`payments` lists it. Give the casino its id."

  - interval: 1m
    input_series:
      - {series: 'croupier_casino_payments{casino="acme", status="debt"}', values: 0x4 2x30}
      - {series: 'croupier_casino_payments{casino="acme", status="waiting"}', values: 9x34}
    alert_rule_test:
      - {alertname: CroupierPaymentStuck, eval_time: 19m}
      - alertname: CroupierPaymentStuck
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: ticket, casino: acme, status: debt}
            exp_annotations:
              summary: "Payments at acme wait for a supervisor: debt"
              description: "`payments` lists them. Use `retry`, `write-off` or `mark-round`."
