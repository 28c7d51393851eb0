classdef grader_divisor
  % `A \ grader_divisor() \ B` is MATLAB's `A \ B`. Where A is rectangular and short of rank, MATLAB warns and gives a
  % basic solution, while Octave silently gives the one of least norm.
  properties
    matrix
  end
  methods
    function X = mldivide(left, right)
      if isa(right, 'grader_divisor')
        X = right;
        X.matrix = left;
        return
      end
      A = left.matrix;
      if ~ismatrix(A) || issquare(A) || isempty(A) || issparse(A) || rows(A) ~= rows(right) || isobject(A)
        X = A \ right;
        return
      end
      [Q, R, order] = qr(A + 0, 0);
      pivots = abs(R(1:rows(R) + 1:rows(R) ^ 2));
      tolerance = max(size(A)) * eps(pivots(1));
      if all(isfinite(A(:)))
        kept = sum(pivots > tolerance);
        X = zeros(columns(A), columns(right));
        warning('off', 'Octave:nearly-singular-matrix', 'local');
        X(order(1:kept), :) = R(1:kept, 1:kept) \ (Q(:, 1:kept)' * right);
      else
        [kept, tolerance, X] = deal(0, NaN, NaN(columns(A), columns(right)));
      end
      if kept < numel(pivots)
        warning('MATLAB:rankDeficientMatrix', 'Rank deficient, rank = %d, tol = %e.', kept, tolerance);
      end
    end
  end
end
