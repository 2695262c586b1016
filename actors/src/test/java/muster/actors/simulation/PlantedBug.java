package muster.actors.simulation;

/** A safeguard that the simulated network defeats, to show that the checkers notice. */
enum PlantedBug {
    NONE,
    /** Every write claims to follow its entity's latest. */
    NO_FOLLOWS_CHECK,
    /** Commands get a new identifier whenever they are sent. */
    NO_COMMAND_IDS,
    /** The leader believes its lease however old it is. */
    ENDLESS_LEASE
}
