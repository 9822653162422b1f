wait(me.fetch("cup"));
let walk = me.walk_to("far_side");
me.data.errand = #{goal: "far_side", by: me};
print(`ada ${if wait(walk) { "arrived" } else { "failed" }} holding ${me.holding}`);
