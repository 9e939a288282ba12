// Gowin's single-port and semi-dual-port block RAMs, in the modes that Yosys uses for this SoC. INIT stands for
// all 64 of a cell's INIT_RAM parameters. A byte has nine bits in the X9 kinds, and eight in the others.
//
// The manual says that OCE is ignored in these modes. On silicon, an OCE that differs from the read's enable loses
// reads, and changes the output without one. So the output is then random.
module gowin_ram #(
    parameter integer BYTE = 8, WIDTH = 1,
    parameter [2048 * BYTE - 1:0] INIT = 0,
    parameter IS_MODELLED = 0,
    parameter ON_COLLISION = "random"  // synthesis was told that nothing depends on it, if there are two ports
) (
    input clock, write, read, output_enable, reset,
    input [13:0] write_address, read_address,
    input [4 * BYTE - 1:0] data,
    output reg [4 * BYTE - 1:0] result = 0
);
    localparam DEPTH = 2048 * BYTE / WIDTH, SHIFT = 14 - $clog2(DEPTH);

    reg [WIDTH - 1:0] words[0:DEPTH - 1];
    wire [13:0] write_row = write_address >> SHIFT, read_row = read_address >> SHIFT;
    // The lowest address bits of a word of several bytes say which of them to write.
    wire [3:0] enables = WIDTH > BYTE ? write_address[3:0] : 4'b1111;
    wire [WIDTH - 1:0] mask = {{BYTE{enables[3]}}, {BYTE{enables[2]}}, {BYTE{enables[1]}}, {BYTE{enables[0]}}};
    wire [WIDTH - 1:0] written = data & mask | words[write_row] & ~mask;

    initial begin
        if (!IS_MODELLED) $fatal(1, "%m: this mode is not modelled");
        for (integer row = 0; row < DEPTH; row++) words[row] = INIT[WIDTH * row+:WIDTH];
    end

    always @(posedge clock) begin
        if (reset) $fatal(1, "%m: the reset is not modelled");
        if (write) words[write_row] <= written;
        if (read != output_enable) result <= {$urandom, $urandom};
        else if (read) begin
            if (!write || write_row != read_row || ON_COLLISION == "old") result <= words[read_row];
            else if (ON_COLLISION == "new") result <= written;
            else if (ON_COLLISION == "random") result <= {$urandom, $urandom};
        end
    end
endmodule

`define SINGLE_PORT(BYTE) \
    #(parameter INIT = 0, BIT_WIDTH = 0, READ_MODE = 0, WRITE_MODE = 0, BLK_SEL = 0, RESET_MODE = "") ( \
        input CLK, CE, OCE, RESET, WRE, input [2:0] BLKSEL, input [13:0] AD, \
        input [4 * BYTE - 1:0] DI, output [4 * BYTE - 1:0] DO \
    ); \
    localparam ON_WRITE = WRITE_MODE == 2 ? "old" : WRITE_MODE == 1 ? "new" : "held"; \
    gowin_ram #(BYTE, BIT_WIDTH, INIT, !READ_MODE && !BLK_SEL, ON_WRITE) \
        ram (CLK, CE && WRE, CE, OCE, RESET, AD, AD, DI, DO);

`define SEMI_DUAL_PORT(BYTE) \
    #(parameter INIT = 0, BIT_WIDTH_0 = 0, BIT_WIDTH_1 = 0, READ_MODE = 0, BLK_SEL_0 = 0, BLK_SEL_1 = 0, RESET_MODE = "") ( \
        input CLKA, CLKB, CEA, CEB, OCE, RESETA, RESETB, input [2:0] BLKSELA, BLKSELB, input [13:0] ADA, ADB, \
        input [4 * BYTE - 1:0] DI, output [4 * BYTE - 1:0] DO \
    ); \
    gowin_ram #(BYTE, BIT_WIDTH_0, INIT, BIT_WIDTH_0 == BIT_WIDTH_1 && !READ_MODE && !BLK_SEL_0 && !BLK_SEL_1) \
        ram (CLKA, CEA, CEB, OCE, RESETA || RESETB, ADA, ADB, DI, DO);

module SP `SINGLE_PORT(8) endmodule
module SPX9 `SINGLE_PORT(9) endmodule
module SDPB `SEMI_DUAL_PORT(8) endmodule
module SDPX9B `SEMI_DUAL_PORT(9) endmodule
