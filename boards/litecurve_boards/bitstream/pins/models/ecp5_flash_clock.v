// The ECP5's way to its flash's clock pin. It loses the first pulses after configuration.
module USRMCLK (input USRMCLKI, USRMCLKTS);
    localparam LOST_PULSES = 3;

    integer pulses = 0;
    always @(negedge USRMCLKI) if (pulses < LOST_PULSES) pulses <= pulses + 1;
    assign board.flash_clk = USRMCLKI && !USRMCLKTS && pulses == LOST_PULSES;
endmodule
