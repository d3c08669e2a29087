#error "Metal 4 tensors, and so MetalPerformancePrimitives, are unsupported by Metalloid"
