function [found, low, high, centre, dim] = isoutlier(A, varargin)
  % Finds the outliers, by MATLAB's methods and thresholds.
  [options, rest] = grader_options('isoutlier', varargin, 3, 'ThresholdFactor', []);
  method = 'median';
  if ~isempty(rest) && ischar(rest{1})
    [method, rest] = deal(lower(rest{1}), rest(2:end));
  end
  takes_value = strncmp(method, 'mov', 3) || strcmp(method, 'percentiles');
  if any(cellfun('ischar', rest))
    grader_unsupported('This form of isoutlier');
  end
  dim = [rest{1 + takes_value:end}, grader_first_dimension(A)](1);
  factor = [options.ThresholdFactor, merge(strcmp(method, 'quartiles'), 1.5, 3)](1);
  switch method
    case 'median'
      [~, centre, spread] = normalize(A, dim, 'zscore', 'robust');
      % This makes the median deviation of normal data their standard deviation.
      spread = spread / (sqrt(2) * erfcinv(1 / 2));
    case 'mean'
      [~, centre, spread] = normalize(A, dim);
    case 'movmean'
      [centre, spread] = deal(movmean(A, rest{1}, dim, 'omitnan'), movstd(A, rest{1}, 0, dim, 'omitnan'));
    case 'movmedian'
      centre = movmedian(A, rest{1}, dim, 'omitnan');
      spread = grader_moving('mad', A, rest{1}, dim, 'omitnan') / (sqrt(2) * erfcinv(1 / 2));
    case 'quartiles'
      centre = (quantile(A, 0.25, dim) + quantile(A, 0.75, dim)) / 2;
      [spread, factor] = deal(iqr(A, dim), factor + 0.5);
    case 'percentiles'
      [low, high] = deal(quantile(A, rest{1}(1) / 100, dim), quantile(A, rest{1}(2) / 100, dim));
      centre = (low + high) / 2;
    otherwise
      grader_unsupported('isoutlier with ''%s''', method);
  end
  if ~strcmp(method, 'percentiles')
    [low, high] = deal(centre - factor * spread, centre + factor * spread);
  end
  found = A < low | A > high;
end
