#include "board.h"

#include "protocol.h"
#include "soc.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))

#define NO_BYTE 0x100u       /* in what the UART gives */
#define STALE_NOISE_BYTES 2u /* what the sampler holds from before its last pause */

#define STARTING_CYCLES (PROTOCOL_RESET_SECONDS * SOC_CPU_HZ)

_Static_assert(SOC_CPU_HZ < INT32_MAX / PROTOCOL_RESET_SECONDS, "the uptime must not wrap around");

static bool host_is_waiting;
static uint32_t last_heartbeat;
static uint32_t uptime; /* the CPU's cycles before this request, until they reach STARTING_CYCLES */

static void sleep_until(uint32_t events) { (void)REGISTER(SOC_SLEEPER_BASE + 4 * events); }

volatile void *board_core_address(void) { return &REGISTER(SOC_LITECURVE_BASE); }

void board_await_core(void *unused) {
    (void)unused;
    board_keep_alive(); /* first, as the core is still at work */
    sleep_until(SOC_EVENT_CORE_DONE | SOC_EVENT_TICK);
}

bool board_has_just_started(void) {
    if (uptime < STARTING_CYCLES && REGISTER(SOC_SLEEPER_ELAPSED) >= STARTING_CYCLES - uptime) {
        uptime = STARTING_CYCLES;
    }
    return uptime < STARTING_CYCLES;
}

uint8_t board_receive(void) {
    uint32_t byte;
    while ((byte = REGISTER(SOC_UART_RXTX)) & NO_BYTE) {
        /* The counter wraps around within a minute, so it must be looked at before then. */
        sleep_until(SOC_EVENT_BYTE_RECEIVED | (board_has_just_started() ? SOC_EVENT_TICK : 0));
    }
    return (uint8_t)byte;
}

bool board_drop_received(void) {
    bool any = false;
    host_is_waiting = false;
    while (!(REGISTER(SOC_UART_RXTX) & NO_BYTE)) {
        any = true;
    }
    return any;
}

void board_send(uint8_t byte) {
    while (REGISTER(SOC_UART_TXFULL)) {
    }
    REGISTER(SOC_UART_RXTX) = byte;
}

uint32_t board_high_baudrate(void) { return SOC_HIGH_BAUDRATE; }

bool board_rate_is_high(void) { return REGISTER(SOC_UART_HIGH); }

void board_raise_rate(void) {
    while (!REGISTER(SOC_UART_TXEMPTY)) {
    }
    REGISTER(SOC_UART_HIGH) = SOC_HIGH_BAUDRATE != 0;
}

void board_begin_request(void) {
    uptime += board_has_just_started() ? REGISTER(SOC_SLEEPER_ELAPSED) : 0;
    __asm__ volatile("fence.i"); /* with this cache empty, fetching owes nothing to earlier requests */
    REGISTER(SOC_SLEEPER_RESTART) = 1;
    host_is_waiting = true;
    last_heartbeat = 0;
}

uint32_t board_request_cycles(void) {
    return REGISTER(SOC_SLEEPER_ELAPSED) * SOC_CORE_CYCLES / SOC_CPU_CYCLES;
}

void board_keep_alive(void) {
    uint32_t tick = REGISTER(SOC_SLEEPER_ELAPSED) & -(1u << SOC_TICK_BITS);
    /* A request may also be waiting for the self-test at power-on. */
    bool is_due = tick != last_heartbeat && (host_is_waiting || !REGISTER(SOC_UART_RXEMPTY));
    /* On a slow line one flag is still leaving, and more would only delay the reply. */
    if (is_due && REGISTER(SOC_UART_TXEMPTY)) {
        board_send(PROTOCOL_FLAG);
    }
    last_heartbeat = tick;
}

static uint8_t next_samples(void) {
    uint32_t marked;
    while (((marked = REGISTER(SOC_SAMPLER_SAMPLES)) & 1) == 0) {
        board_keep_alive();
    }
    return (uint8_t)(marked >> 1);
}

void board_sample_noise(uint8_t *samples, size_t size) {
    board_keep_alive();
    for (size_t i = 0; i < STALE_NOISE_BYTES; i++) {
        (void)next_samples();
    }
    for (size_t i = 0; i < size; i++) {
        samples[i] = next_samples();
    }
}

void board_show_selftest(bool passed) { REGISTER(SOC_INDICATORS_SELFTEST) = passed ? 1 : 2; }
