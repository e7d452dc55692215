module ledger.app {
  requires ledger.core;
}
