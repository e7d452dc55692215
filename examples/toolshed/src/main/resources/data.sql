insert into tools (id, code, name, category, daily_rate, retired) values
  (1, 'PW-001', 'Cordless drill', 'POWER', 3.00, false),
  (2, 'PW-002', 'Hammer drill', 'POWER', 4.50, false),
  (3, 'GD-001', 'Hedge shears', 'GARDEN', 1.00, false),
  (4, 'GD-002', 'Wheelbarrow', 'GARDEN', 2.00, false),
  (5, 'HD-001', 'Claw hammer', 'HAND', 0.50, false),
  (6, 'LD-001', 'Step ladder', 'LADDER', 2.50, false),
  (7, 'HD-002', 'Hand drill', 'HAND', 0.50, true);

insert into members (id, full_name, email, plan, inducted, balance) values
  (1, 'Ada Brook', 'ada@example.org', 'PLUS', true, 0),
  (2, 'Ben Okafor', 'ben@example.org', 'BASIC', false, 4.50),
  (3, 'Cleo Marsh', 'cleo@example.org', 'TRADE', true, 26.00);

-- Loans that have ended
insert into loans (id, tool_id, member_id, started_on, due_on, returned_on, renewals) values
  (1, 1, 3, '2025-02-03', '2025-02-10', '2025-02-08', 0),
  (2, 1, 1, '2025-03-03', '2025-03-10', '2025-03-10', 0),
  (3, 4, 2, '2025-03-11', '2025-03-18', '2025-03-15', 0);

-- Loans that are open
insert into loans (id, tool_id, member_id, started_on, due_on, returned_on, renewals) values
  (4, 1, 1, '2025-04-12', '2025-04-19', null, 0),
  (5, 4, 2, '2025-04-17', '2025-04-24', null, 0),
  (6, 6, 1, '2025-04-14', '2025-04-28', null, 1);
