# For a Prometheus on the table's machine. Add a target for each table and further gateway.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: croupier-table
    static_configs:
      - targets: ["127.0.0.1:8050"]

  - job_name: croupier-gateway
    static_configs:
      - targets: []  # such as "127.0.0.1:8051"
