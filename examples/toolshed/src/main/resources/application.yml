shed:
  lending:
    loan-days: 7
    # A tool that is this late costs nothing extra.
    grace-days: 1
    max-renewals: 2
    late-fee-per-day: 1.50

server:
  shutdown: graceful
  servlet:
    session:
      timeout: 30m

logging:
  level:
    root: warn
