# The jobs are named croupier-table and croupier-gateway: see prometheus.yml.
groups:
  - name: croupier
    rules:
      - alert: CroupierDown
        expr: up{job=~"croupier-.+"} == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} does not answer"
          description: "Look at the machine, and at the service's log."

      - alert: CroupierTableHung
        expr: croupier_table_up == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "The table does not answer its own back office"
          description: "Read its log, and restart it."

      - alert: CroupierJournalStopped
        expr: croupier_journal_stopped == 1 unless croupier_replica_failing == 1
        labels: {severity: page}
        annotations:
          summary: "The table has stopped, as it cannot write its journal"
          description: "Make room on its disk. It goes on by itself."

      - alert: CroupierReplicaFailing
        expr: croupier_replica_failing == 1
        labels: {severity: page}
        annotations:
          summary: "The replica cannot be written. A table that waits for it has stopped"
          description: "`croupier doctor` gives the cause."

      - alert: CroupierReplicaBehind
        expr: croupier_replica_lag > 1000
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "The replica is over 1,000 entries behind"
          description: "A spare would lack them. Look at the network and the replica's disks."

      - alert: CroupierDiskLow
        expr: croupier_disk_free_bytes < 2e9
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "Under 2 GB is free on the journal's disk"
          description: "Move backups and logs off it."

      - alert: CroupierReaderOffline
        expr: croupier_shoe_online == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "The card reader is offline"
          description: "Check its cable and power. `croupier doctor` gives the cause."

      - alert: CroupierWitnessOffline
        expr: croupier_witness_online == 0 and croupier_witness_off == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "The witness is offline, so no coup can open"
          description: "Check its cable and power. A supervisor's `witness off` lets play go on."

      - alert: CroupierWitnessOff
        expr: croupier_witness_off == 1
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "The witness is switched off, so one reader decides each result"
          description: "Mend it, or give `witness on`."

      - alert: CroupierHoldStands
        expr: croupier_holds == 1
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "The hold {{ $labels.hold }} has stood for five minutes"
          description: "Send a supervisor to the table."

      - alert: CroupierCardsSlow
        expr: histogram_quantile(0.99, rate(croupier_card_latency_seconds_bucket[10m])) > 0.05
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "Over one card in a hundred takes more than 50 ms to record"
          description: "Look for other work on the machine, or a failing disk."

      - alert: CroupierNoGateway
        expr: croupier_gateways == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "No gateway is linked, so no player can bet"
          description: "Read the table's log."

      - alert: CroupierSlipsPending
        expr: increase(croupier_slips_total{answer="pending"}[5m]) > 0
        labels: {severity: ticket}
        annotations:
          summary: "Slips were left pending"
          description: "Look at the table's disk and load."

      - alert: CroupierPublisherFailing
        expr: croupier_publisher_failing == 1
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "The publisher {{ $labels.publisher }} cannot deliver"
          description: "`croupier doctor` gives the cause. Nothing is lost meanwhile."

      - alert: CroupierPublisherBehind
        expr: croupier_publisher_lag > 1000
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "The publisher {{ $labels.publisher }} is over 1,000 messages behind"
          description: "Its destination is too slow."

      - alert: CroupierArchiveFailing
        expr: croupier_archive_failing == 1
        for: 2m
        labels: {severity: ticket}
        annotations:
          summary: "The archive has stopped, so searches and alarms are stale"
          description: "Read the table's log."

      - alert: CroupierAlarmUnanswered
        expr: croupier_alarms_open > 0
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "An alarm or a player's query has waited a quarter of an hour"
          description: "A supervisor should acknowledge it."

      - alert: CroupierGatewayCutOff
        expr: croupier_gateway_online == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "A gateway is cut off from {{ $labels.table }}"
          description: "Check NATS, the network and that table."

      - alert: CroupierGatewayFull
        expr: increase(croupier_gateway_turned_away_total[5m]) > 0
        labels: {severity: page}
        annotations:
          summary: "A gateway is turning players away"
          description: "Add a gateway, or raise its limit of connections."

      - alert: CroupierWalletDown
        expr: croupier_wallet_linked == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "The wallet process is not linked, so no casino's player can bet"
          description: "Read the table's log."

      - alert: CroupierCasinoFailing
        expr: croupier_casino_failing == 1
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "The wallet of {{ $labels.casino }} is failing"
          description: "`croupier doctor` gives the cause. Credits are kept and sent again."

      - alert: CroupierPaymentLate
        expr: croupier_casino_oldest_payment_seconds > 300
        labels: {severity: page}
        annotations:
          summary: "A payment to {{ $labels.casino }} has gone unanswered for five minutes"
          description: "`payments` lists it. Give the casino its id."

      - alert: CroupierPaymentStuck
        expr: >-
          croupier_casino_payments{status="refused"} > 0
          or croupier_casino_payments{status="debt"} > 0
          or croupier_casino_payments{status="held"} > 0
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "Payments at {{ $labels.casino }} wait for a supervisor: {{ $labels.status }}"
          description: "`payments` lists them. Use `retry`, `write-off` or `mark-round`."
