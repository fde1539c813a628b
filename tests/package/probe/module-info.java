/** An application that uses every library module. */
module probe {
  requires io.upsweep;
  requires io.upsweep.jcuda;
  requires io.upsweep.jcudpp;
  requires io.upsweep.lambda;
  requires org.objectweb.asm.tree.analysis;

  opens probe to
      io.upsweep.lambda;
}
