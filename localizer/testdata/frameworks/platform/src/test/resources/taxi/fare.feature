Feature: Taxi fares
  Scenario: A ride
    When I ride 2 km by day
    Then I pay 300

  Scenario: A ride
    When I ride 2 km by night
    Then I pay 420

  Rule: Distance counts
    Scenario Outline: Going <km> km (by <time>)
      When I ride <km> km by <time>
      Then I pay <price>

      Examples:
        | km | time  | price |
        | 3  | night | 480   |
        | 3  | day   | 350   |
