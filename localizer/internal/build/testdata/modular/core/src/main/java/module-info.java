module ledger.core {
  exports ledger.core;
}
