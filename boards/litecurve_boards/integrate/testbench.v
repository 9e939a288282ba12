// Replays the bus transfers that the C driver makes for a scalar multiplication, and checks every word read.
// The export checked their result against textbook arithmetic. The last line printed is PASS or begins with FAIL.
//
//     iverilog -o bench litecurve_tb.v litecurve.v && vvp bench

`timescale 1ns / 1ps

module litecurve_tb;
    // CONSTANTS

    reg clk = 0, rst = 1;
    reg [31:0] received;
    wire irq, busy;

    always #5 clk = !clk;

    task fail(input [8 * 40 - 1:0] reason);
        begin
            $display("FAIL at %0d ns: %0s", $time, reason);
            $fatal;
        end
    endtask

    initial begin
        repeat (CLOCK_LIMIT) @(posedge clk);
        fail("out of time");
    end

    // Inputs change, and outputs are read, on the falling edge. `transfer` leaves what it reads in `received`.
    // MASTER

    always @(negedge clk) if (^{handshakes, irq, busy} === 1'bx) fail("an output is undefined");

    task write(input [9:0] offset, input [31:0] data);
        transfer(1, offset, data);
    endtask

    task check(input [9:0] offset, input [31:0] expected);
        begin
            transfer(0, offset, 0);
            if (received !== expected) begin
                $display("offset %h reads %h, not %h", offset, received, expected);
                fail("wrong data");
            end
        end
    endtask

    task run(input [31:0] number);
        begin
            write(START, number);
            while (!irq) @(negedge clk);
        end
    endtask

    initial begin
        @(negedge clk) rst = 0;
        while (busy) @(negedge clk);

        // TRANSFERS

        $display("PASS");
        $finish;
    end
endmodule
